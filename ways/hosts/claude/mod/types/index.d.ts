/** How to reach the copy of ways whose command hooks the mod has taken over. */
export type Route = { hook: string[]; command: string }

export type Payload = Record<string, unknown>

export type Answer = {
  systemMessage?: string
  reason?: string
  hookSpecificOutput?: { additionalContext?: string; permissionDecisionReason?: string }
  askAfter?: string[] // only if the output holds one of these; always if it is absent
}

declare module 'claude-code' {
  interface PluginState {
    'ways-fast': { route: Route | null }
  }
}
