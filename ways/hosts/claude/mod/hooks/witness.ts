// The client ignores a key that it does not know, so only the conversation shows what became of an answer.
import type { ApiContentBlock, ApiMessage, EngineInterface as Engine } from 'claude-code'
import { noteFault, tried } from './faults'

const RECENT = 8 // messages; the client adds those back to the turn's prompt

type Sent = { agentId?: string; text: string; isRefusal: boolean }

const unconfirmed = new Map<string, Sent>() // by the id of the call
let contextArrives = false
let denyIsIgnored = false

/** Every refusal is looked for, and guidance until some has arrived. */
export function expectIn(call: string, sent: Sent) {
  if (sent.isRefusal || !contextArrives) unconfirmed.set(call, sent)
}

export function refusalOf(call: string): string | undefined {
  const sent = unconfirmed.get(call)
  return sent?.isRefusal ? sent.text : undefined
}

export function canDeny(): boolean {
  return !denyIsIgnored
}

export function noteIgnoredDeny(name: string) {
  denyIsIgnored = true
  noteFault(name)
}

/** The other road to the model, for guidance that the client has dropped. */
export async function resend($: Engine, text: string, agentId?: string) {
  noteFault('guidance was dropped')
  const message = { type: 'user' as const, content: [{ type: 'text' as const, text }] }
  await tried('session.append', () => $.session.append({ message, agentId }))
}

async function conversation($: Engine, last: number, agentId?: string): Promise<ApiMessage[]> {
  const messages = await $.session.messages({ as: 'api', last, agentId })
  return Array.isArray(messages) ? messages : [] // the agent has ended, and nothing of it was saved
}

function hasRun(block: ApiContentBlock): boolean {
  return !block.is_error || String(block.content).startsWith('Exit code')
}

function quoted(value: unknown): string {
  return JSON.stringify(value).slice(1, -1)
}

function mentions(read: unknown, text: string): boolean {
  return quoted(read).includes(quoted(text.split('\n', 1).join()))
}

export async function resendIfDropped($: Engine, text: string) {
  if (!mentions(await conversation($, RECENT), text)) await resend($, text)
}

/** Judges each call whose result the model has answered. At the end of a turn the others are given up. */
export async function confirm($: Engine, agentId: string | undefined, isEndOfTurn = false) {
  const open = [...unconfirmed].filter(([, sent]) => sent.agentId === agentId)
  if (!open.length) return
  const messages = await conversation($, RECENT, agentId)
  const lastResponse = messages.findLastIndex(message => message.role === 'assistant')
  const read = messages.slice(0, Math.max(lastResponse, 0)).flatMap(message => message.content)
  for (const [call, sent] of open) {
    const result = read.find(block => block.type === 'tool_result' && block.tool_use_id === call)
    if (!(result || isEndOfTurn) || !unconfirmed.delete(call) || !result) continue
    if (sent.isRefusal) {
      if (hasRun(result)) noteIgnoredDeny('a call ran although it was held')
    } else if (mentions(read, sent.text)) contextArrives = true
    else await resend($, sent.text, agentId)
  }
}

/** Whether a call of one of these tools has run in the turn that is ending. */
export async function hasRunAny($: Engine, tools: RegExp): Promise<boolean> {
  const blocks = (await conversation($, 1)).flatMap(message => message.content)
  const calls = blocks.filter(block => tools.test(String(block.name))).map(block => block.id)
  return blocks.some(block => calls.includes(block.tool_use_id) && hasRun(block))
}
