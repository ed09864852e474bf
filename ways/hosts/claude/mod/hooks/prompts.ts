// Carries a prompt, and shows the result of a step macro in its place.
import type { Args, EngineInterface as Engine, Next, On, PromptSubmitResult } from 'claude-code'
import { ask, contextOf } from './asking'
import { forgetSession, readFacts } from './facts'
import { checked, noteFault, reportFault } from './faults'
import { isServing, keepRoute, routeOf } from './takeover'
import { tell } from './tell'
import { resend } from './witness'

const RESULT = 'ways: the macro has run'

let macro: { typed: string; result: string } | undefined // from its prompt until its result is drawn
let hasHeard = false

export function hasHeardPrompt(): boolean {
  return hasHeard
}

async function carry(
  $: Engine,
  e: Args<'prompt.submit'>,
  next: Next<'prompt.submit'>,
): Promise<PromptSubmitResult> {
  const via = await routeOf($)
  if (!via) return next(e)
  hasHeard = true
  forgetSession()
  const typed = checked('prompt.submit', 'string', e.text) ?? ''
  const event = {
    ...(await readFacts($)),
    hook_event_name: 'UserPromptSubmit',
    prompt: typed,
    origin: checked('prompt.submit', 'string', e.origin?.kind),
  }
  const answer = await ask($, via, event, next.signal)
  if (answer.reason !== undefined) {
    macro = { typed, result: answer.reason }
    void tell($, typed.split('\n', 1).join())
    void tell($, answer.systemMessage)
    return { drop: RESULT }
  }
  const guidance = contextOf(answer)
  const entered = await next({ ...e, context: [...(e.context ?? []), ...guidance] })
  if (guidance.length && entered.drop === undefined && !entered.context?.length) {
    await resend($, guidance.join('\n\n'))
  }
  void keepRoute($) // each session that is resumed has a state of its own
  void tell($, answer.systemMessage) // now, so that it stands below the prompt
  return entered
}

async function clearDraft($: Engine, typed: string) {
  if ((await $.prompt.read()).text.trim() === typed.trim()) await $.prompt.fill({ text: '' })
}

export function carryPrompts(on: On) {
  on('prompt.submit', async ($, e, next) => {
    macro = undefined
    const entered = await carry($, e, next)
    await reportFault($, isServing())
    return entered
  }).catch(async ($, e, next) => {
    if (next.called) {
      const entered = await next(e) // this throws if the failure was not ours
      noteFault('prompt.submit')
      return entered
    }
    noteFault('prompt.submit')
    await reportFault($, isServing())
    if (!macro) return carry($, e, next)
    await tell($, macro.result) // it has run, and must not run again
    return next(e)
  })

  // The client words a dropped prompt as a refusal, and puts it back in the input box.
  on('session.append', { door: 'notice' }, ($, e, next) => {
    const [block] = e.message.content
    if (!macro || block?.type !== 'text' || !String(block.text).endsWith(RESULT)) return next(e)
    const { typed, result } = macro
    macro = undefined
    $.clock.after(50, () => void clearDraft($, typed).catch(() => noteFault('the input box')))
    return next({ ...e, message: { ...e.message, content: [{ type: 'text', text: result }] } })
  })
}
