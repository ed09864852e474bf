// Draws a hold as one line, and gives the person `/ways`. If any of this fails, the client draws its own.
import type { On } from 'claude-code'
import { isServing, routeOf } from './takeover'

const HOLD =
  /^(?:<tool_use_error>|Error: )?(?:PreToolUse:\S+ hook error: )?(Held by ways: .*?)(?:<\/tool_use_error>)?$/m
const INDENT = 7 // of a command's output

function holdIn(output: unknown): string | undefined {
  return isServing() && typeof output === 'string' ? HOLD.exec(output.split('\n', 1).join())?.[1] : undefined
}

export function draw(on: On) {
  on('session.start', async ($, e, next) => {
    if (await routeOf($)) {
      await $.command.register({
        name: 'ways',
        description: 'Show the guidance given so far',
        immediate: true,
      })
    }
    return next(e)
  })

  on('command.run', { command: 'ways' }, async ($, e, next) => {
    const route = await routeOf($)
    if (!route) return next(e)
    const argv = [route.command, 'session', await $.session.id()]
    const env = { ...(await $.process.hookEnv()), COLUMNS: String(e.presentation.columns - INDENT) }
    const { stdout, stderr } = await $.process.run(argv, { env })
    return { text: `\n\`\`\`\n${stdout}${stderr}\`\`\``, isTextDisplayOnly: true }
  })

  on('ui.render', { component: 'ToolGroup' }, (_, e, next) => {
    const hasHold = e.props.calls.some(call => call.isErrored && holdIn(call.output))
    return next(hasHold ? { ...e, props: { ...e.props, isExpanded: true } } : e)
  })

  on('ui.render', { component: 'ToolUse', props: { isErrored: true } }, ($, e, next) => {
    const line = holdIn(e.props.output)
    if (!line) return next(e)
    const { Box, Text } = $.ui.resolve(e)
    return (
      <Box marginTop={1}>
        <Text color="warning">● {line}</Text>
      </Box>
    )
  })

  on('ui.render', { component: 'ToolResult', props: { isErrored: true } }, ($, e, next) => {
    const { Box } = $.ui.resolve(e)
    return holdIn(e.props.output) ? <Box /> : next(e)
  })
}
