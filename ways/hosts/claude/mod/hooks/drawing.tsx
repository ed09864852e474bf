// Draws holds and notices, and gives the person `/ways`. If any of this fails, the client draws its own.
import type { On } from 'claude-code'
import { isServing, routeOf } from './takeover'

const HOLD =
  /^(?:<tool_use_error>|Error: )?(?:PreToolUse:\S+ hook error: )?(Held by ways: .*?)(?:<\/tool_use_error>)?$/m
const INDENT = 2
const NARROW = 110 // columns, below which the table of `ways session` does without TIME and CONTEXT
const FREED = 26 // by leaving those out
const ROW = /^(TIME|\d\d:\d\d:\d\d) /
const ACTION = /(?<= )(start|shown|held|waiting) /

function holdIn(output: unknown): string | undefined {
  return isServing() && typeof output === 'string' ? HOLD.exec(output.split('\n', 1).join())?.[1] : undefined
}

function subjectOf(input: unknown): string {
  const { command, file_path, url } = input as Record<string, unknown>
  return String(command ?? file_path ?? url ?? '').replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, '\ufffd')
}

function narrowed(lines: string[], room: number): string[] {
  const [header, first] = lines.filter(line => ROW.test(line))
  if (!header || !first) return lines
  const [agent, context, action] = [header.indexOf('AGENT'), header.indexOf('CONTEXT'), first.search(ACTION)]
  const narrow = (row: string) => row.slice(agent, context) + row.slice(action)
  const cut = (row: string) => (row.length > room ? `${row.slice(0, room - 1).trimEnd()}…` : row)
  return lines.map(line => (ROW.test(line) ? cut(narrow(line)) : line))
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
    const room = e.presentation.columns - INDENT
    const env = { ...(await $.process.hookEnv()), COLUMNS: String(room < NARROW ? room + FREED : room) }
    const { stdout, stderr } = await $.process.run(argv, { env })
    const lines = (stdout + stderr).trimEnd().split('\n')
    const shown = room < NARROW ? narrowed(lines, room) : lines
    return { text: ['', '```', ...shown, '```'].join('\n'), isTextDisplayOnly: true }
  })

  // The client would head it with this plugin's name.
  on('ui.render', { component: 'CommandOutput', props: { command: 'ways' } }, ($, e, next) => {
    const shown = /```\n(.*)\n```/s.exec(e.props.text)?.[1]
    if (!shown) return next(e)
    const { Box, Text } = $.ui.resolve(e)
    return (
      <Box paddingLeft={INDENT}>
        <Text>{shown}</Text>
      </Box>
    )
  })

  // The client would cut it at the edge of the screen, and a notice ends with what to do.
  on('ui.render', { plugin: 'ways-fast', component: 'line' }, ($, e) => {
    const { Text } = $.ui.resolve(e)
    return <Text dimColor>{e.props.text}</Text>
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
      <Box marginTop={1} flexDirection="column">
        <Text>
          ● {e.props.tool}({subjectOf(e.props.input)})
        </Text>
        <Box paddingLeft={INDENT}>
          <Text color="warning">{line}</Text>
        </Box>
      </Box>
    )
  })

  on('ui.render', { component: 'ToolResult', props: { isErrored: true } }, ($, e, next) => {
    const { Box } = $.ui.resolve(e)
    return holdIn(e.props.output) ? <Box /> : next(e)
  })
}
