// Carries the frequent events to ways, and draws what comes back. It decides nothing: Python does.
import type { EngineInterface, Register, ToolCallResult } from 'claude-code'
import type { Route } from '../types'
import { openRelay, type Relay } from './relay'

const TOOLS = ['Bash', 'Read', 'Edit', 'Write'] as const
const LONGEST_LINE = 1_000_000 // a larger event goes to the command hook
const ROUTE = { plugin: 'ways-fast', key: 'route' } as const
const HOLD =
  /^(?:<tool_use_error>|Error: )?(?:PreToolUse:\S+ hook error: )?(Held by ways: .*?)(?:<\/tool_use_error>)?$/m
const INDENT = 7 // of a command's output
const RESULT = 'ways: the macro has run'

type Engine = EngineInterface
type Payload = Record<string, unknown>
type Answer = {
  systemMessage?: string
  reason?: string
  hookSpecificOutput?: { additionalContext?: string; permissionDecisionReason?: string }
  askAfter?: string[] // only if the output holds one of these; always if it is absent
}

let route: Route | null | undefined // null while the command hooks serve; a reload forgets it
let relay: Relay | undefined
let isOpening = false
let facts: Payload | undefined
let macro: { typed: string; result: string } | undefined // from its prompt until its result is drawn
let asked = 0
const agents = new Map<string, Payload>()

/** Through the relay if it has an answer at hand, and otherwise through the command hook. */
async function ask($: Engine, via: Route, payload: Payload, signal: AbortSignal): Promise<Answer> {
  const id = ++asked
  const question = JSON.stringify({ ...payload, ways_mod: {} })
  if (!relay?.isOpen() && !isOpening) void reopen($, via)
  const carrier = relay?.isOpen() && question.length < LONGEST_LINE ? relay : undefined
  const said = carrier ? await carrier.ask(id, `Q${id} ${question}`) : null
  const answer = JSON.parse((said ?? (await handOver($, via, payload, carrier, id))) || '{}') as Answer
  if (said && answer.hookSpecificOutput) carrier?.send(`${signal.aborted ? 'C' : 'K'}${id} `)
  return answer
}

/** No event waits for this. */
async function reopen($: Engine, via: Route) {
  isOpening = true
  relay = await openRelay($, via.hook).catch(() => undefined)
  isOpening = false
}

async function handOver($: Engine, via: Route, payload: Payload, tried: Relay | undefined, id: number) {
  const stdin = JSON.stringify({ ...payload, ways_mod: { retry_of: tried && `${tried.token}.${id}` } })
  const env = await $.process.hookEnv()
  return (await $.process.run(via.hook, { stdin, env, cwd: '/', timeoutMs: 600_000 })).stdout
}

function tell($: Engine, message: string | undefined) {
  for (const text of message?.split('\n') ?? []) {
    const content = [{ type: 'text' as const, text }]
    $.session
      .append({ message: { type: 'system', name: 'ways-fast.line', content } })
      .catch(() => $.ui.log(text))
  }
}

async function clearDraft($: Engine, typed: string) {
  if ((await $.prompt.read()).text.trim() === typed.trim()) await $.prompt.fill({ text: '' })
}

async function routeOf($: Engine): Promise<Route | null> {
  if (route === undefined) route = (await $.state.get(ROUTE)).value ?? null
  return route
}

async function readFacts($: Engine): Promise<Payload> {
  const [id, info, usage, model] = await Promise.all([
    $.session.id(),
    $.session.info(),
    $.session.usage(),
    $.session.model(),
  ])
  facts = {
    session_id: id,
    transcript_path: info.transcriptPath,
    prompt_id: info.promptId,
    agent_type: info.agentType,
    model,
    context_window: { context_window_size: usage.context.window },
  }
  return facts
}

async function readAgent($: Engine, id: string): Promise<Payload> {
  const agent = (await $.agent.list()).find(each => each.id === id)
  const known = {
    agent_id: id,
    agent_type: agent?.teammateId ? agent.name : agent?.type,
    model: agent?.model,
    context_window: { context_window_size: agent?.contextWindowSize },
  }
  if (agent?.contextWindowSize) agents.set(id, known)
  return known
}

function contextOf(given: readonly string[] | undefined, ...answers: Answer[]): string[] {
  return [...(given ?? []), ...answers.flatMap(answer => answer.hookSpecificOutput?.additionalContext ?? [])]
}

function isWanted(ran: ToolCallResult, words: string[] | undefined): boolean {
  if (!words?.length) return !words
  const streams = ran.result as { stdout?: string; stderr?: string } | undefined
  const output = [ran.text, streams?.stdout, streams?.stderr].join('\n').toLowerCase()
  return words.some(word => output.includes(word))
}

function holdIn(output: unknown): string | undefined {
  return route && typeof output === 'string' ? HOLD.exec(output.split('\n', 1).join())?.[1] : undefined
}

export const register: Register = on => {
  on('plugin.register', { name: 'ways' }, async ($, e, next) => {
    const hook = ['sh', `${e.root}/plugin/run`, e.provenance]
    route = null
    if (!relay?.isOpen()) relay = await openRelay($, hook) // if this throws, the command hooks stay too
    const taken = relay ? { hook, command: `${e.root}/bin/ways` } : null
    await $.state.set(ROUTE, taken)
    if (!taken) return next(e)
    const hooks = e.provides.hooks.filter(
      hook => hook.event !== 'UserPromptSubmit' && hook.matcher !== TOOLS.join('|'),
    )
    const verdict = await next({ ...e, provides: { ...e.provides, hooks } })
    route = verdict.allow ? taken : null
    return verdict
  })

  on('session.start', async ($, e, next) => {
    if (await routeOf($)) {
      await $.command.register({
        name: 'ways',
        description: 'Show the guidance given so far',
        immediate: true,
      })
    }
    return next(e)
  })

  on('session.end', async ($, e, next) => {
    facts = undefined
    const via = await routeOf($)
    $.clock.after(100, () => void $.state.set(ROUTE, via)) // `/clear` is about to empty the state
    return next(e)
  })

  on('command.run', { command: 'ways' }, async ($, e, next) => {
    if (!route) return next(e)
    const argv = [route.command, 'session', await $.session.id()]
    const env = { ...(await $.process.hookEnv()), COLUMNS: String(e.presentation.columns - INDENT) }
    const { stdout, stderr } = await $.process.run(argv, { env })
    return { text: `\n\`\`\`\n${stdout}${stderr}\`\`\``, isTextDisplayOnly: true }
  })

  on('prompt.submit', async ($, e, next) => {
    const via = await routeOf($)
    if (!via) return next(e)
    const [known, cwd] = await Promise.all([readFacts($), $.session.cwd()])
    const event = {
      ...known,
      cwd,
      hook_event_name: 'UserPromptSubmit',
      prompt: e.text,
      origin: e.origin.kind,
    }
    const answer = await ask($, via, event, next.signal)
    if (answer.reason !== undefined) {
      macro = { typed: e.text, result: answer.reason }
      tell($, e.text.split('\n', 1).join())
      tell($, answer.systemMessage)
      return { drop: RESULT }
    }
    const entered = await next({ ...e, context: contextOf(e.context, answer) })
    void $.state.set(ROUTE, via) // each session that is resumed has a state of its own
    tell($, answer.systemMessage) // now, so that it stands below the prompt
    return entered
  })

  // The client words a dropped prompt as a refusal, and puts it back in the input box.
  on('session.append', { door: 'notice' }, ($, e, next) => {
    const [block] = e.message.content
    if (!macro || block?.type !== 'text' || !String(block.text).endsWith(RESULT)) return next(e)
    const { typed, result } = macro
    macro = undefined
    $.clock.after(50, () => void clearDraft($, typed))
    return next({ ...e, message: { ...e.message, content: [{ type: 'text', text: result }] } })
  })

  on('tool.call', { tool: TOOLS }, async ($, e, next) => {
    const via = await routeOf($)
    if (!via) return next(e)
    const { tool, tool_use_id, agentId, ...input } = e
    const [known, cwd, agent] = await Promise.all([
      facts ?? readFacts($),
      $.session.cwd(),
      agentId && (agents.get(agentId) ?? readAgent($, agentId)),
    ])
    const call = { ...known, ...agent, cwd, tool_name: tool, tool_use_id, tool_input: input }

    const before = await ask($, via, { ...call, hook_event_name: 'PreToolUse' }, next.signal)
    tell($, before.systemMessage)
    const refusal = before.hookSpecificOutput?.permissionDecisionReason
    if (refusal) return { deny: contextOf([refusal], before).join('\n\n') }

    const ran = await next(e)
    if (ran.deny !== undefined) return ran
    const outcome = ran.isError
      ? { hook_event_name: 'PostToolUseFailure', error: ran.text }
      : { hook_event_name: 'PostToolUse', tool_response: ran.result }
    const asksAfter = !next.signal.aborted && isWanted(ran, before.askAfter)
    const after: Answer = asksAfter ? await ask($, via, { ...call, ...outcome }, next.signal) : {}
    tell($, after.systemMessage)
    const context = contextOf(ran.context, before, after)
    return context.length === (ran.context?.length ?? 0) ? ran : { ...ran, context }
  })

  on('ui.render', { component: 'ToolGroup' }, (_, e, next) => {
    const hasHold = e.props.calls.some(call => call.isErrored && holdIn(call.output))
    return next(hasHold ? { ...e, props: { ...e.props, isExpanded: true } } : e)
  })

  on('ui.render', { component: 'ToolUse', props: { isErrored: true } }, ($, e, next) => {
    const line = holdIn(e.props.output)
    if (!line) return next(e)
    const { Box, Text } = $.ui.resolve(e)
    return (
      <Box marginTop={1}>
        <Text color="warning">● {line}</Text>
      </Box>
    )
  })

  on('ui.render', { component: 'ToolResult', props: { isErrored: true } }, ($, e, next) => {
    const { Box } = $.ui.resolve(e)
    return holdIn(e.props.output) ? <Box /> : next(e)
  })
}
