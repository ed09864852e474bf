// Carries a tool call's events, before it and after it.
import type { Args, EngineInterface as Engine, Next, On, ToolCallResult } from 'claude-code'
import type { Payload } from '../types'
import { ask, contextOf } from './asking'
import { readFacts } from './facts'
import { checked, noteFault, reportFault, tried } from './faults'
import { hasHeardPrompt } from './prompts'
import { reviewStop } from './stops'
import { isServing, MATCHER, routeOf } from './takeover'
import { tell } from './tell'
import { canDeny, confirm, expectIn, hasRunAny, noteIgnoredDeny, refusalOf } from './witness'

const TOOLS = new RegExp(`^(${MATCHER})$`)

type Call = Args<'tool.call'>
type Run = Next<'tool.call'>

let hasHeardCall = false
const questions = new Map<string | undefined, string>() // by the id of the call, until the client has it

async function carry($: Engine, e: Call, next: Run): Promise<ToolCallResult> {
  const via = await routeOf($)
  if (!via) return next(e)
  hasHeardCall = true
  const { tool, tool_use_id, agentId, ...input } = e
  const [facts] = await Promise.all([
    readFacts($, agentId),
    tried('session.messages', () => confirm($, agentId)),
  ])
  const signal = checked('tool.call', 'object', next.signal)
  const call = {
    ...facts,
    tool_name: checked('tool.call', 'string', tool),
    tool_use_id: checked('tool.call', 'string', tool_use_id),
    tool_input: input,
  }

  const before = await ask($, via, { ...call, hook_event_name: 'PreToolUse' }, signal)
  void tell($, before.systemMessage)
  await reportFault($, true)
  const { permissionDecision, permissionDecisionReason: reason } = before.hookSpecificOutput ?? {}
  if (reason && permissionDecision === 'ask' && tool_use_id) {
    questions.set(tool_use_id, reason)
  } else if (reason) {
    const text = [reason, ...contextOf(before)].join('\n\n')
    expectIn(tool_use_id, { agentId, text, isRefusal: true })
    return canDeny() ? { deny: text } : disarm(e, next, text)
  }

  const ran = await next(e)
  const wasNotAsked = questions.delete(tool_use_id)
  if (ran.deny !== undefined) return ran
  if (wasNotAsked && !ran.isError) noteFault('a call ran without its question')
  const outcome = outcomeOf(ran, input)
  const asksAfter = !signal?.aborted && before.askAfter !== false
  const after = asksAfter ? await ask($, via, { ...call, ...outcome }, signal) : {}
  void tell($, after.systemMessage)
  const guidance = contextOf(before, after)
  if (!guidance.length) return ran
  expectIn(tool_use_id, { agentId, text: guidance.join('\n\n'), isRefusal: false })
  return { ...ran, context: [...(ran.context ?? []), ...guidance] }
}

/** Stops a call where a refusal does not: with its input taken away, the client cannot run it. */
async function disarm(e: Call, next: Run, reason: string): Promise<ToolCallResult> {
  const failed = await next({ tool: e.tool, tool_use_id: e.tool_use_id } as Call)
  return { ...failed, context: [reason] } as ToolCallResult
}

function outcomeOf(ran: ToolCallResult, input: Payload): Payload {
  if (ran.isError) {
    const error = checked("a call's result", 'string', ran.text) ?? ran.result
    return { hook_event_name: 'PostToolUseFailure', error }
  }
  if (!Object.keys(input).length) noteFault("a call's input")
  const response = checked("a call's result", 'object', ran.result) ?? ran.text
  return { hook_event_name: 'PostToolUse', tool_response: response }
}

async function review($: Engine, e: Args<'turn.complete'>) {
  const { agentId } = e
  await reviewStop($, e)
  await confirm($, agentId, true)
  const mayHaveMissed = !agentId && hasHeardPrompt() && !hasHeardCall
  if (mayHaveMissed && (await hasRunAny($, TOOLS))) noteFault('a call ran unseen')
}

export function carryCalls(on: On) {
  // In a handler of failure, `next` replays a call that has run, and never runs it again.
  on('tool.call', { tool: TOOLS }, ($, e, next) => carry($, e, next as Run)).catch(async ($, e, next) => {
    if (next.called) {
      const ran = await next(e) // this throws if the failure was not ours
      noteFault('tool.call')
      return ran
    }
    const refusal = refusalOf(e.tool_use_id)
    if (refusal) noteIgnoredDeny('a refusal was not understood')
    else noteFault('tool.call')
    await reportFault($, true)
    return refusal ? disarm(e, next as Run, refusal) : carry($, e, next as Run)
  })

  // Only here can a mod bring up the client's own dialog. A verdict is never made more lenient.
  on('tool.check', { tool: TOOLS }, async ($, e, next) => {
    const verdict = await next(e)
    const reason = questions.get(e.tool_use_id)
    questions.delete(e.tool_use_id)
    if (!reason || verdict.decision === 'deny') return verdict
    if (verdict.decision === 'ask') await tell($, `ways: ${reason}`) // its own dialog leaves our words out
    return { decision: 'ask', reason }
  })

  on('turn.complete', async ($, e, next) => {
    if (isServing()) await tried('session.messages', () => review($, e))
    await reportFault($, isServing())
    return next(e)
  })
}
