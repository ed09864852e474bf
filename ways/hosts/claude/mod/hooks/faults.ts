// What the client did not do as the mod expects. The record keeps the mod out of this version's later
// sessions, and ways/hosts/claude/setup/plugin.py reads it for `ways doctor`.
import type { EngineInterface as Engine } from 'claude-code'
import { tell } from './tell'

let fault: string | undefined // the first one: a fixed name, so that no text of a call is written
let isReported = false

export function noteFault(name: string): undefined {
  fault ??= name
}

export function firstFault(): string | undefined {
  return fault
}

/** A value of the given type, or else undefined and a fault. */
export function checked<T>(name: string, type: 'string' | 'number' | 'object', value: T): T | undefined {
  return typeof value === type ? value : noteFault(name)
}

/** What the step gives, or else undefined and a fault. */
export async function tried<T>(name: string, step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step()
  } catch {
    return noteFault(name)
  }
}

/** Each version of the client has its own, in the folder that `ways uninstall` removes. */
export async function recordPath($: Engine, kind: 'faults' | 'hears-stops' = 'faults'): Promise<string> {
  const [{ CLAUDE_PLUGIN_DATA }, { version }] = await Promise.all([$.process.hookEnv(), $.session.version()])
  if (!CLAUDE_PLUGIN_DATA || !version) throw new Error('no place for the record')
  return `${CLAUDE_PLUGIN_DATA}/${kind}/${version}`
}

export async function hasFailedBefore($: Engine): Promise<boolean | undefined> {
  return tried('the record of faults', async () => $.fs.exists(await recordPath($)))
}

/** Once. The person is told even if the record cannot be written. */
export async function reportFault($: Engine, hasTakenOver: boolean) {
  const name = fault
  if (!name || isReported) return
  isReported = true
  await tried('fs.write', async () => $.fs.write(await recordPath($), name))
  const outcome = hasTakenOver
    ? 'A way or a hold may be missed until you run /reload-plugins or restart; the command hooks serve after that.'
    : 'The command hooks serve in its place, with the same ways and holds.'
  const notice = `the mod does not work with this Claude Code (${name}). ${outcome}`
  try {
    $.ui.log(notice) // which, unlike a row of our own, also reaches a program that drives the client
  } catch {
    await tell($, `ways: ${notice}`)
  }
}
