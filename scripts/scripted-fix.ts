// A scripted model's part in a `fix`, for the picture and the demo.
import { codexShell } from '../src/agents/codex/checks';
import { findingsIn } from '../tests/support/past-bugs';
import type { ModelRequest, Step } from '../tests/support/plain-world';
import { structured } from '../tests/support/tools';

/** Codex writes the files and names the test, and every reviewer clears the patch. Undefined for any other request. */
export function scriptedFix(request: ModelRequest, files: Record<string, string>, test: string): Step | undefined {
  const { user, toolResults } = request;
  if (user.includes('Mend the findings of a code review')) {
    const writes = Object.entries(files).map(([path, text]) => `cat > ${path} <<'END'\n${text}END`);
    return toolResults.length === 0
      ? { tool: codexShell(request, ['mkdir -p test', ...writes].join('\n')) }
      : { text: `I mended it and added a test. (Scripted.)\nTest 1: ${test}` };
  }
  if (!user.includes('a patch that claims to mend')) return undefined;
  const earlier = findingsIn(user).map(({ id }) => ({ id, status: 'fixed', reason: 'Scripted.', reproduces: true }));
  return structured(request, { summary: 'Scripted.', reviewed: true, findings: [], earlier });
}
