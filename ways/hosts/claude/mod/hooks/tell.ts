// Lines for the person, which the model does not read.
import type { EngineInterface as Engine } from 'claude-code'

export async function tell($: Engine, message: string | undefined) {
  await Promise.allSettled(message?.split('\n').map(text => tellLine($, text)) ?? [])
}

async function tellLine($: Engine, text: string) {
  const content = [{ type: 'text' as const, text }]
  try {
    await $.session.append({ message: { type: 'system', name: 'ways-fast.line', content } })
  } catch {
    $.ui.log(text)
  }
}
