import { createHash } from 'node:crypto';
import { splitList } from '../../../config/profiles';
import type { Seat } from '../../../core/agent';
import { usageError } from '../../../core/errors';
import { count, oneLine } from '../../../core/text';
import { firstRound } from '../discussion';
import type { DebateOptions } from '../options';
import type { CouncilJob, Poll } from '../saved';
import { isAbstention, spelling } from './read-vote';

const MAX_CHOICES = 16;
const MAX_LENGTH = 60;

function parseChoices(given: string | string[]): string[] {
  const choices = splitList(given);
  if (choices.length < 2 || choices.length > MAX_CHOICES)
    throw usageError(
      `--choices names ${count(choices.length, 'choice')}.`,
      `Name from 2 to ${MAX_CHOICES}, with commas between them, such as ship,hold.`,
    );
  for (const choice of choices) {
    if (choice.length > MAX_LENGTH || /[\p{Cc}\p{Zl}\p{Zp}`]/u.test(choice) || !/[\p{L}\d]/u.test(choice))
      throw usageError(
        `"${oneLine(choice, MAX_LENGTH)}" cannot be a choice.`,
        `Give it a plain name of up to ${MAX_LENGTH} characters, and explain it in the question.`,
      );
    if (isAbstention(choice))
      throw usageError(`"${choice}" cannot be a choice.`, 'Leave it out: any seat may abstain.');
    const alike = choices.filter((other) => spelling(other) === spelling(choice));
    if (alike.length > 1)
      throw usageError(`The choices "${alike[0]}" and "${alike[1]}" read the same in a vote.`, 'Rename or drop one.');
  }
  return choices;
}

function parseExpected(given: string, choices: string[]): string {
  const expected = choices.find((choice) => spelling(choice) === spelling(given));
  if (expected === undefined)
    throw usageError(`--expect "${given}" is not among the choices.`, `Give one of ${choices.join(', ')}.`);
  return expected;
}

/** A vote belongs to its question. So only a debate that goes on without a new one keeps it unasked. */
export function parsePoll(options: DebateOptions, job: CouncilJob, before: Poll | undefined): Poll | undefined {
  const given = options.choices === undefined ? undefined : parseChoices(options.choices);
  const isSame = !given || given.toSorted().join() === before?.choices.toSorted().join();
  const kept = job.topic === '' && isSame ? before : undefined;
  const choices = kept?.choices ?? given ?? (options.expect === undefined ? undefined : before?.choices);
  if (!choices) {
    if (options.expect === undefined) return undefined;
    throw usageError('--expect needs a vote.', 'Add --choices, such as --choices ship,hold.');
  }
  return {
    choices,
    expected: options.expect === undefined ? kept?.expected : parseExpected(options.expect, choices),
    ...(job.kind === 'debate' && { arguedIn: kept?.arguedIn ?? firstRound(job) }),
  };
}

/** Shuffled once and then turned, so that the choices take turns in first place, which models favour. */
export function choicesFor({ seats, seed }: CouncilJob, { choices }: Poll, seat: Pick<Seat, 'name'>): string[] {
  const lot = (choice: string): number => createHash('sha256').update(`${seed}/${choice}`).digest().readUInt32BE();
  const shuffled = choices.toSorted((a, b) => lot(a) - lot(b));
  const place = seats.findIndex(({ name }) => name === seat.name);
  const turn = place % choices.length;
  const order = [...shuffled.slice(turn), ...shuffled.slice(0, turn)];
  return Math.floor(place / choices.length) % 2 === 0 ? order : [...order.slice(0, 1), ...order.slice(1).reverse()];
}

/** The choice that a debater has to defend in its opening. */
export const arguedBy = (job: CouncilJob, poll: Poll, seat: Seat): string | undefined =>
  poll.arguedIn === undefined ? undefined : choicesFor(job, poll, seat)[0];
