// The fields of a hook's payload that a mod has to ask for. One that cannot be had is left out.
import type { EngineInterface as Engine } from 'claude-code'
import type { Payload } from '../types'
import { checked, tried } from './faults'

let session: Payload | undefined
const agents = new Map<string, Payload>()

export function forgetSession() {
  session = undefined
}

/** As of the latest prompt, but for the folder. */
export async function readFacts($: Engine, agentId?: string): Promise<Payload> {
  const [known, cwd, agent] = await Promise.all([
    session ?? readSession($),
    tried('session.cwd', () => $.session.cwd()),
    agentId && (agents.get(agentId) ?? readAgent($, agentId)),
  ])
  return { ...known, ...agent, cwd: checked('session.cwd', 'string', cwd) }
}

async function readSession($: Engine): Promise<Payload> {
  const [id, info, window, model] = await Promise.all([
    tried('session.id', () => $.session.id()),
    tried('session.info', () => $.session.info()),
    tried('session.usage', () => $.session.usage().then(usage => usage.context.window)),
    tried('session.model', () => $.session.model()),
  ])
  session = {
    session_id: checked('session.id', 'string', id) ?? (await idInEnvironment($)),
    transcript_path: checked('session.info', 'string', info?.transcriptPath),
    prompt_id: info?.promptId,
    agent_type: info?.agentType,
    model: checked('session.model', 'string', model),
    context_window: { context_window_size: checked('session.usage', 'number', window) },
  }
  return session
}

function idInEnvironment($: Engine) {
  return tried('process.hookEnv', async () => (await $.process.hookEnv()).CLAUDE_CODE_SESSION_ID)
}

async function readAgent($: Engine, id: string): Promise<Payload> {
  const agent = await tried('agent.list', async () =>
    (await $.agent.list()).find(each => checked('agent.list', 'string', each.id) === id),
  )
  const known = {
    agent_id: id,
    agent_type: agent && checked('agent.list', 'string', agent.teammateId ? agent.name : agent.type),
    model: agent?.model,
    context_window: { context_window_size: agent?.contextWindowSize },
  }
  if (agent?.contextWindowSize) agents.set(id, known)
  return known
}
