// Carries the end of a turn. Only a `classic` event can send the model back, and an organization's guard keeps
// those from a person's mods without a word. So they are taken over only where the last session heard one.
import type { Args, ClassicResult, EngineInterface as Engine, On } from 'claude-code'
import type { Payload } from '../types'
import { ask, contextOf } from './asking'
import { noteFault, recordPath, tried } from './faults'
import { routeOf } from './takeover'
import { tell } from './tell'
import { resendIfDropped } from './witness'

const UNHEARD = 'ways: this Claude Code no longer tells the mod when a turn ends. Run /reload-plugins.'

let hears: boolean | undefined // undefined until a turn has ended
const unread = new Map<unknown, string>() // by agent: guidance that the model has yet to be sent back with

async function remember($: Engine, isHeard: boolean) {
  if (hears === isHeard) return
  hears = isHeard
  await tried('fs.write', async () => $.fs.write(await recordPath($, 'hears-stops'), String(isHeard)))
}

async function carry($: Engine, e: Payload, others: Promise<ClassicResult>, signal: AbortSignal) {
  const via = await routeOf($)
  if (via) await remember($, true)
  if (!via?.hasStops) return others
  unread.delete(e.agent_id)
  const [answer, result] = await Promise.all([ask($, via, e, signal), others])
  void tell($, answer.systemMessage)
  const guidance = contextOf(answer)
  if (!guidance.length) return result
  if (!result.preventContinuation) unread.set(e.agent_id, guidance.join('\n\n'))
  return { ...result, additionalContext: [...(result.additionalContext ?? []), ...guidance] }
}

/** A turn that ends with an answer has passed `carry`, and its guidance is in the conversation. */
export async function reviewStop($: Engine, { agentId, reason }: Args<'turn.complete'>) {
  const guidance = unread.get(agentId)
  unread.delete(agentId)
  if (reason !== 'answer' || agentId) return
  if (guidance) await resendIfDropped($, guidance)
  if (hears !== undefined) return
  await remember($, false)
  if ((await routeOf($))?.hasStops) await tell($, UNHEARD)
}

export function carryStops(on: On) {
  on('classic.Stop', ($, e, next) => carry($, e, next(e), next.signal)).catch((_, e, next) => {
    noteFault('the end of a turn')
    return next(e)
  })
  on('classic.SubagentStop', ($, e, next) => carry($, e, next(e), next.signal)).catch((_, e, next) => {
    noteFault('the end of a turn')
    return next(e)
  })
}
