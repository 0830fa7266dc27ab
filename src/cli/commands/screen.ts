import { screenFor } from '../../agents/screens';

export function screen(args: string[]): void {
  const answer = screenFor(args);
  if ('output' in answer) return void process.stdout.write(answer.output);
  process.stderr.write(`${answer.refusal}\n`);
  process.exitCode = 1;
}
