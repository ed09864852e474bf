// Carries the frequent events to ways, and draws what comes back. What to show or hold, Python decides.
import type { Register } from 'claude-code'
import { carryCalls } from './calls'
import { draw } from './drawing'
import { carryPrompts } from './prompts'
import { carryStops } from './stops'
import { takeOver } from './takeover'

export const register: Register = on => {
  takeOver(on)
  carryPrompts(on)
  carryCalls(on)
  carryStops(on)
  draw(on)
}
