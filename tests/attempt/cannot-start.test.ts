import { expect, test } from 'vitest';
import { whyCannotStart } from '../../src/kinds/attempt/cannot-start';

test.for([
  ['npmm test', 127, '/bin/sh: 1: npmm: not found', true],
  ['npm test', 127, '> test\n> jest\n\nsh: jest: command not found', true],
  ['make test', 2, 'make: pytest: No such file or directory\nmake: *** [Makefile:2: test] Error 127', true],
  ['pnpm test', 1, 'sh: 1: vitest: not found\n ELIFECYCLE  Test failed.', true],
  ['.venv/bin/pytest', 127, '/bin/sh: line 1: .venv/bin/pytest: No such file or directory', true],
  ['./check', 127, "/usr/bin/env: 'ruby': No such file or directory", true],
  ['./check', 126, '/bin/sh: 1: ./check: Permission denied', true],
  ['python3 -m pytest', 1, '/usr/bin/python3: No module named pytest', true],
  ['echo "', 2, '/bin/sh: 1: Syntax error: Unterminated quoted string', true],
  ['./new-test', 127, '/bin/sh: 1: ./new-test: not found', false],
  ['bash verify', 127, 'bash: verify: No such file or directory', false],
  ['make test', 2, 'make: ./new.sh: No such file or directory\nmake: *** [Makefile:2: test] Error 127', false],
  ['make test', 2, "make: *** No rule to make target 'test'.  Stop.", false],
  ['python3 -m ours', 1, '/usr/bin/python3: No module named ours', false],
  ['./greet.sh', 127, './greet.sh: 3: ech: not found', false],
  ['npm test', 1, '/bin/sh: 1: helper: not found\n1 test failed', false],
  ['exit 127', 127, '', false],
])('%s, exit %i: %j', ([check, exitCode, output, isRefused]) => {
  const job = { check, task: 'Mend it', unsandboxedCheck: false, start: { root: '/project' } };
  const failure = whyCannotStart(job, { passed: false, exitCode, output: `${output}\n[exit ${exitCode}]` });
  expect(failure !== null).toBe(isRefused);
});
