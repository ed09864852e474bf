/** How to reach the copy of ways whose command hooks the mod has taken over. */
export type Route = { hook: string[]; command: string }

declare module 'claude-code' {
  interface PluginState {
    'ways-fast': { route: Route | null }
  }
}
