// The resident Python child. ways/transport/relay.py describes the lines.
import type { EngineInterface } from 'claude-code'
import { noteFault } from './faults'

const PROTOCOL = '1'
const SILENCE_MS = 1400 // after which it counts as frozen

export type Relay = {
  token: string // under which its events are claimed
  isOpen: () => boolean
  send: (line: string) => void
  /** Resolves to null if the event has to go to the command hook. */
  ask: (id: number, line?: string) => Promise<string | null>
}

/** Resolves once the relay has said hello, or has turned out not to. */
export async function openRelay($: EngineInterface, hook: string[]): Promise<Relay | undefined> {
  const argv = [...hook, 'relay']
  const { token } = await $.process.open({ argv, cwd: '/', env: await $.process.hookEnv() })
  const waiting = new Map<number, (answer: string | null) => void>()
  let heardAt = 0
  let isWatched = false
  let hasEnded = false

  const end = () => {
    hasEnded = true
    for (const resolve of waiting.values()) resolve(null)
    waiting.clear()
    kill().catch(() => undefined) // it may have ended by itself
  }
  const kill = async () => $.process.signal({ token, signal: 'SIGKILL' })
  const write = async (line: string) => $.process.send({ token, text: `${line}\n` })
  const send = (line: string) => void write(line).catch(end)
  const watch = () => {
    isWatched = waiting.size > 0
    if (isWatched && Date.now() - heardAt >= SILENCE_MS) end()
    else if (isWatched) $.clock.after(200, watch)
  }
  const ask = (id: number, line?: string) =>
    new Promise<string | null>(resolve => {
      if (waiting.size === 0) heardAt = Date.now()
      waiting.set(id, resolve)
      if (line) send(line)
      if (!isWatched) watch()
    })
  const listen = async () => {
    let unread = ''
    for (
      let piece = await $.process.read({ token });
      !('exit' in piece);
      piece = await $.process.read({ token })
    ) {
      if (piece.stream === 'stderr') continue
      if (!('text' in piece) || typeof piece.text !== 'string')
        throw new Error('a piece of output has no text')
      heardAt = Date.now()
      const lines = (unread + piece.text).split('\n')
      unread = lines.pop() ?? ''
      for (const line of lines) {
        const space = line.indexOf(' ')
        const id = Number(line.slice(1, space))
        waiting.get(id)?.(line.startsWith('A') ? line.slice(space + 1) : null)
        waiting.delete(id)
      }
    }
  }

  const greet = async () => {
    const greeting = ask(0)
    const listening = listen()
    listening.then(end, end)
    const [protocol, own] = (await Promise.race([listening, greeting]))?.split(' ') ?? []
    if (protocol !== PROTOCOL || !own) return undefined
    await write('') // which the relay skips
    return own
  }

  const own = await greet().catch(() => noteFault('the relay'))
  if (own) return { token: own, send, ask, isOpen: () => !hasEnded }
  end()
}
