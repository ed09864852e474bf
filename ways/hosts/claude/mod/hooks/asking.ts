// Takes an event to Python, and brings the answer back.
import type { EngineInterface as Engine } from 'claude-code'
import type { Answer, Payload, Route } from '../types'
import { checked, firstFault, noteFault, tried } from './faults'
import { openRelay, type Relay } from './relay'

const LONGEST_LINE = 1_000_000 // a larger event goes to the command hook
const RUNNING = 'process.run'

let relay: Relay | undefined
let isOpening = false
let asked = 0

/** Through the relay if it has an answer at hand, and otherwise through the command hook. */
export async function ask($: Engine, via: Route, payload: Payload, signal?: AbortSignal): Promise<Answer> {
  const id = ++asked
  const question = JSON.stringify({ ...payload, ways_mod: {} })
  const carrier = question.length < LONGEST_LINE ? usableRelay($, via) : undefined
  const said = carrier ? await carrier.ask(id, `Q${id} ${question}`) : null
  const again = { ...payload, ways_mod: { retry_of: carrier && `${carrier.token}.${id}` } }
  const text = said ?? (await handOver($, via, again, signal))
  const answer = (await tried('the answer', () => JSON.parse(text || '{}') as Answer)) ?? {}
  if (said && answer.hookSpecificOutput) carrier?.send(`${signal?.aborted ? 'C' : 'K'}${id} `)
  return answer
}

/** After a fault the command hook gets every event, unless running it is what failed. */
function usableRelay($: Engine, via: Route): Relay | undefined {
  if ((firstFault() ?? RUNNING) !== RUNNING) return undefined
  if (relay?.isOpen()) return relay
  if (!isOpening) void connect($, via) // no event waits for this
}

/** False if the relay did not say hello, as when the config turns the mod off. */
export async function connect($: Engine, via: Route): Promise<boolean> {
  isOpening = true
  if (!relay?.isOpen()) relay = await tried('the relay', () => openRelay($, via.hook))
  isOpening = false
  return relay !== undefined
}

async function handOver($: Engine, via: Route, payload: Payload, signal?: AbortSignal) {
  try {
    return checked(RUNNING, 'string', await run($, via.hook, JSON.stringify(payload)))
  } catch {
    return signal?.aborted ? undefined : noteFault(RUNNING)
  }
}

async function run($: Engine, argv: string[], stdin: string): Promise<string> {
  const env = await $.process.hookEnv()
  return (await $.process.run(argv, { stdin, env, cwd: '/', timeoutMs: 600_000 })).stdout
}

/** Runs a program just as the command hook would be run. */
export async function tryHandingOver($: Engine) {
  if ((await tried(RUNNING, () => run($, ['cat'], 'ways'))) !== 'ways') noteFault(RUNNING)
}

export function contextOf(...answers: Answer[]): string[] {
  return answers.flatMap(answer => answer.hookSpecificOutput?.additionalContext ?? [])
}
