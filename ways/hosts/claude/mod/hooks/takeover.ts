// Takes the command hooks of the frequent events over, if all that can be tried beforehand works.
import type { EngineInterface as Engine, On } from 'claude-code'
import type { Route } from '../types'
import { connect, tryHandingOver } from './asking'
import { forgetSession, readFacts } from './facts'
import { checked, firstFault, hasFailedBefore, noteFault, recordPath, tried } from './faults'

const ROUTE = { plugin: 'ways-fast', key: 'route' } as const
export const MATCHER =
  'Bash|Read|Edit|Write|Grep|Glob|NotebookEdit|Skill|ToolSearch|TodoWrite|TaskCreate|TaskUpdate'
const STOPS = ['Stop', 'SubagentStop']
const ENTRIES = 4 // a prompt's; and a call's before it, after it and after it has failed

let route: Route | null | undefined // null while the command hooks serve; a reload forgets it

export async function routeOf($: Engine): Promise<Route | null> {
  if (route === undefined) route = (await tried('state.get', () => $.state.get(ROUTE)))?.value ?? null
  return route
}

export function isServing(): boolean {
  return Boolean(route)
}

export function keepRoute($: Engine) {
  return tried('state.set', () => $.state.set(ROUTE, route ?? null))
}

async function tryState($: Engine, via: Route) {
  await $.state.set(ROUTE, via)
  if ((await $.state.get(ROUTE)).value?.command !== via.command) noteFault('state')
}

async function canServe($: Engine, via: Route): Promise<boolean> {
  if (await hasFailedBefore($)) return false
  const [isConnected] = await Promise.all([
    connect($, via),
    tryHandingOver($),
    readFacts($).then(forgetSession),
    tried('state', () => tryState($, via)),
  ])
  return isConnected
}

async function willHearStops($: Engine): Promise<boolean> {
  const path = await recordPath($, 'hears-stops')
  if (!(await $.fs.exists(path)) || (await $.fs.read(path)) !== 'true') return false
  return Object.keys(await $.settings.read({ source: 'policy' })).length === 0
}

export function takeOver(on: On) {
  on('plugin.register', { name: 'ways' }, async ($, e, next) => {
    route = null
    const root = checked('plugin.register', 'string', e.root)
    const id = checked('plugin.register', 'string', e.provenance)
    const via = { hook: ['sh', `${root}/plugin/run`, `${id}`], command: `${root}/bin/ways`, hasStops: false }
    const rarer = e.provides.hooks.filter(
      hook => hook.event !== 'UserPromptSubmit' && hook.matcher !== MATCHER,
    )
    if (e.provides.hooks.length - rarer.length !== ENTRIES) noteFault('plugin.register')
    const [hasStops = false, isReady] = await Promise.all([
      tried('the record of stops', () => willHearStops($)),
      canServe($, via),
    ])
    const isAble = isReady && !firstFault()
    const hooks = rarer.filter(hook => !(hasStops && STOPS.includes(hook.event)))
    const verdict = await next(isAble ? { ...e, provides: { ...e.provides, hooks } } : e)
    route = isAble && !verdict.refuse ? { ...via, hasStops } : null
    await keepRoute($)
    return verdict
  }).catch((_, e, next) => {
    noteFault('plugin.register')
    return next(e)
  })

  on('session.end', async ($, e, next) => {
    forgetSession()
    await routeOf($)
    $.clock.after(100, () => void keepRoute($)) // `/clear` is about to empty the state
    return next(e)
  })
}
