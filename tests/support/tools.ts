import { codexShell } from '../../src/agents/codex/checks';
import type { Tools } from '../../src/testbed/habits';
import type { ModelRequest, Step, ToolCall } from './plain-world';

/** How the model that got this request reads src/sum.js. */
export const readSource = (request: ModelRequest): ToolCall =>
  ({
    claude: { name: 'Read', input: { file_path: 'src/sum.js' } },
    codex: codexShell(request, 'cat src/sum.js'),
    gemini: { name: 'read_file', input: { file_path: 'src/sum.js' } },
  })[request.vendor];

export const toolsFor = (request: ModelRequest): Tools => ({
  read: readSource(request),
  write: {
    claude: { name: 'Bash', input: { command: 'touch m_denied' } },
    codex: codexShell(request, 'touch m_denied'),
    gemini: { name: 'write_file', input: { file_path: 'm_denied', content: 'x' } },
  }[request.vendor],
});

/** JSON in the way that the model of this request gives it. */
export const structured = ({ tools, toolResults }: ModelRequest, value: object): Step =>
  tools.includes('StructuredOutput') && toolResults.length === 0
    ? { tool: { name: 'StructuredOutput', input: { ...value } } }
    : { text: JSON.stringify(value) };
