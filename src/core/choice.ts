import { usageError } from './errors';
import { normalName } from './text';

export function parseChoice<Choice extends string>(option: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === normalName(value));
  if (choice) return choice;
  throw usageError(`${option} does not accept "${value}".`, `Use one of: ${choices.join(', ')}.`);
}
