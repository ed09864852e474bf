/** How to reach the copy of ways whose command hooks the mod has taken over. */
export type Route = { hook: string[]; command: string; hasStops: boolean }

export type Payload = Record<string, unknown>

export type Answer = {
  systemMessage?: string
  reason?: string
  hookSpecificOutput?: {
    additionalContext?: string
    permissionDecision?: 'deny' | 'ask'
    permissionDecisionReason?: string
  }
  askAfter?: false // the event after this call may be left out
}

declare module 'claude-code' {
  interface PluginComponents {
    'ways-fast': { line: { text: string } }
  }
  interface PluginState {
    'ways-fast': { route: Route | null }
  }
}
