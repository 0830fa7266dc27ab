import { createContext, Script } from 'node:vm';

const LIMIT_MS = 1000;
const MAX_FAILURES = 3;
/** A time limit costs a thread, which is too much for each of thousands of findings. */
const SHORT = 1500;

const call = new Script('work()');
const context = createContext({});
let wastedMs = 0;

/**
 * What a parser makes of this text, or undefined if it nests too deeply or makes a pattern backtrack for long. Only V8
 * itself can interrupt a regular expression.
 */
export function ifQuick<Result>(text: string, parse: () => Result): Result | undefined {
  let result: Result | undefined;
  const began = performance.now();
  context.work = (): void => {
    result = parse();
  };
  try {
    if (text.length < SHORT) return parse();
    if (wastedMs < MAX_FAILURES * LIMIT_MS) call.runInContext(context, { timeout: LIMIT_MS });
  } catch {
    wastedMs += performance.now() - began;
  }
  return result;
}
