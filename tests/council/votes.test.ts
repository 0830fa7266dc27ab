// The counting law, for a panel and for a debate:
// 1. Each seat has one ballot, but for a default seat that was never signed in. It holds the seat's last word.
// 2. A seat is asked again exactly when it answered without a readable vote, and only once.
// 3. A choice wins exactly when more than half of the ballots name it. Neither the quorum nor the synthesis matters.
// 4. Exit 3 means that every vote is in and the expected choice lost. Exit 0 means that the quorum voted, and that any
//    expected choice won.
import { describe, expect, test } from 'vitest';
import { exitCodeOfRun } from '../../src/cli/exit-codes';
import { councilBehaviour } from '../../src/kinds/council/behaviour';
import { readReply } from '../../src/kinds/council/debate';
import { parsePoll } from '../../src/kinds/council/votes/choices';
import { readLateVote, readVote } from '../../src/kinds/council/votes/read-vote';
import { withNames } from '../../src/kinds/shared/labels';
import { callsIn, fakeWorld, json } from '../support/fake';
import { put } from '../support/world';

const CHOICES = ['ship', 'hold', 'ship-later'];
const WAYS = [
  'Vote: X',
  '**Vote: X**',
  '**Vote:** `X`.',
  '__Vote__: _X_',
  'VOTE: "X"',
  'vote：“X”',
  '## Vote: X',
  '### Vote\n\n**X**',
  '- My final vote: X ✅',
  'Vote: X, because the others lose data.',
  'Vote: X — it is the safest',
  'Vote: X (the safest)',
  'Vote: X\r\n\r\nCONCLUDED\r\n',
  'CONCLUDED\nVote: X',
  'Vote: X\n\nThat is the safest way.',
  'So that settles it. **Vote: X**',
  '```\nVote: X\n```',
  'I vote for X.',
  '> Vote: hold\n\nThat is wrong.\n\nVote: X',
  'Participant B wrote:\nVote: hold\n\nVote: X',
];
const DOUBTS = [
  'I would ship.',
  'Vote: not ship',
  "Vote: don't ship",
  'Vote: ship or hold',
  'Vote: ship, hold',
  'Vote: ship/hold',
  'Vote: ship (or hold)',
  'Vote: ship, or maybe hold',
  'Vote: ship, later',
  'Vote: ship?',
  'Vote: ship, if the tests pass',
  'Vote: ship. Actually, hold.',
  'Vote: shipping',
  'Vote: ship nothing',
  'Vote: ~~ship~~',
  'Vote: CHOICE',
  'Vote:',
  'Vote: ship\nVote: hold',
  'Vote: ship\nor\nVote: hold\nHard to say.',
  '> Vote: ship',
  '> It is fine. Vote: ship',
  'Participant A ended with "Vote: ship"',
  'Participant A said:\n\nVote: ship',
  "Participant A's vote: ship",
  '### Participant A\nVote: ship',
  'The form is\n```\nVote: ship\n```\nand I have no view.',
];

describe('reading a vote', () => {
  test.each(WAYS)('%j', (way) => {
    for (const choice of [...CHOICES, 'abstain'])
      expect(readVote(`My reasons.\n\n${way.replace('X', choice)}`, CHOICES)).toBe(choice);
  });

  test.each(DOUBTS)('%j is none', (text) => expect(readVote(`My reasons.\n\n${text}`, CHOICES)).toBeNull());

  test.each([
    ['Vote: Ship Later', CHOICES, 'ship-later'],
    ['Vote: ship - later is too late', CHOICES, null],
    ['Vote: ship, not hold', CHOICES, 'ship'],
    ['Vote: queue, since cron drops jobs', ['queue', 'cron'], 'queue'],
    ['Vote: c++', ['C', 'C++', 'C#'], 'C++'],
    ['Vote: v1.2', ['v1', 'v2'], null],
    ['Vote: `use_queue`', ['use_queue', 'use_cron'], 'use_queue'],
    ['Vote: Yes, no doubt', ['yes', 'no'], 'yes'],
    ['Vote: 队列。', ['队列', '定时'], '队列'],
  ])('%j of %j', (text, choices, choice) => expect(readVote(text, choices)).toBe(choice));

  test('a bare choice is a vote only when nothing else was asked', () => {
    expect([readVote('Hold.', CHOICES), readLateVote('Hold.', CHOICES)]).toEqual([null, 'hold']);
  });

  test('CONCLUDED may stand on either side of the vote', () => {
    for (const text of ['Vote: ship\nCONCLUDED', 'CONCLUDED\n\nVote: ship'])
      expect(readReply(text)).toEqual({ concludes: true, substance: 'Vote: ship' });
  });
});

const seatsOf = (amount, optional = false) =>
  Array.from({ length: amount }, (_, index) => ({
    name: `s${index}`,
    optional,
    agent: { provider: 'command', profile: `s${index}`, command: ['x'] },
  }));
const failure = (code) => ({ code, message: 'It failed.', hint: 'h' });

async function hold(kind, settings, reply) {
  const job = {
    ...{ kind, topic: 'Q', access: 'read-only', quorum: null, concurrency: 8, synthesize: true, synthesizer: null },
    ...{ seed: 1, rounds: 2, minLength: 0, opening: 'blind', earlier: [], sessions: {}, ...settings },
  };
  job.poll = parsePoll({ choices: CHOICES, expect: settings.expect }, job, undefined);
  const [state, orders, behaviour] = [{}, [], councilBehaviour(kind)];
  const outcome = await behaviour.run(job, {
    signal: new AbortController().signal,
    warn: () => {},
    record: (fields) => Object.assign(state, fields),
    tooLarge: () => null,
    callsFor: () => [],
    async call(order) {
      orders.push(order);
      const { step, round, seat } = order;
      const given = step === 'synthesis' ? 'All voted to hold.\n\nRecommendation: hold' : reply(order);
      const error = typeof given === 'string' ? (order.gaveUp?.(given) ?? null) : given;
      const text = typeof given === 'string' ? given : 'Vote: ship';
      return { seat: seat.name, step, round, status: error ? 'failed' : 'ok', text, error, sessionId: null };
    },
  });
  Object.assign(state, outcome);
  return { ...state, orders, code: exitCodeOfRun(behaviour, { job, state }) };
}

test('the counting law holds on generated ballots', async () => {
  const codes = new Set();
  for (let seed = 1; seed <= 300; seed++) {
    let value = seed * 7919;
    const pick = (items) => {
      value = (value * 48271) % 2147483647;
      return items[value % items.length];
    };
    const kind = pick(['panel', 'debate']);
    const seats = seatsOf(pick([1, 2, 3, 4, 5, 6]), pick([true, false]));
    const [quorum, expected] = [pick([null, pick(seats.map((_, index) => index + 1))]), pick([undefined, 'ship'])];
    const plans = seats.map((seat) => ({
      seat,
      habit: pick(['votes', 'votes', 'votes', 'votes', 'votes', 'forgets', 'refuses', 'fails', 'signed out']),
      choice: pick(['ship', 'ship', ...CHOICES, 'abstain']),
    }));
    const run = await hold(kind, { seats, quorum, seed, expect: expected }, ({ seat, step, round }) => {
      const { habit, choice } = plans[seats.indexOf(seat)];
      if (habit === 'signed out') return failure('auth');
      if (kind === 'debate' && round === 1) return `Vote: ${pick(CHOICES)}`;
      if (habit === 'fails') return failure('provider_error');
      const isClear = habit === 'votes' || (habit === 'forgets' && step === 'vote');
      return `My reasons.\n\n${isClear ? pick(WAYS).replace('X', choice) : pick(DOUBTS)}`;
    });

    const members = plans.filter(({ seat, habit }) => !(seat.optional && habit === 'signed out'));
    const voters = members.filter(({ habit }) => ['votes', 'forgets'].includes(habit));
    const tally = Object.fromEntries(
      CHOICES.map((each) => [each, voters.filter(({ choice }) => choice === each).length]),
    );
    const winner = CHOICES.find((each) => tally[each] > members.length / 2) ?? null;
    const ballots = members.map((plan) => ({
      seat: plan.seat.name,
      choice: voters.includes(plan) && plan.choice !== 'abstain' ? plan.choice : null,
    }));
    expect(run.votes, `seed ${seed}`).toMatchObject({ ballots, tally, winner });
    expect(run.orders.filter(({ step }) => step === 'vote').map(({ seat }) => seat.name)).toEqual(
      plans.filter(({ habit }) => ['forgets', 'refuses'].includes(habit)).map(({ seat }) => seat.name),
    );
    const lost = expected !== undefined && winner !== expected;
    expect(run.code === 3, `seed ${seed}`).toBe(lost && voters.length === members.length && voters.length > 0);
    expect(run.code === 0, `seed ${seed}`).toBe(!lost && voters.length >= Math.max(1, quorum ?? members.length));
    codes.add(run.code);
  }
  expect([...codes].sort()).toEqual([0, 1, 3, 4]);
});

describe('a debate with choices', () => {
  test.each(['blind', 'sequential'])('has each defended in a %s opening, and then lets go', async (opening) => {
    const { votes, orders, answer } = await hold(
      'debate',
      { seats: seatsOf(3), opening },
      () => 'Vote: ship\nCONCLUDED',
    );
    const told = orders.map(({ prompt }) => /case for the choice "(.*?)"/.exec(prompt)?.[1]);
    expect(told).toEqual([...votes.ballots.map(({ argued }) => argued), ...Array(4).fill(undefined)]);
    expect(told.slice(0, 3).sort()).toEqual(CHOICES.toSorted());
    expect(new Set(orders.slice(0, 3).map(({ prompt }) => prompt.match(/^- .*/gm).join())).size).toBe(3);
    expect(answer).toContain('The synthesis goes against the vote: it recommends `hold`.');
  });

  test('keeps a free vote through a bare CONCLUDED, but not the vote of an opening', async () => {
    const { votes } = await hold('debate', { seats: seatsOf(2), rounds: 3 }, ({ seat, step, round }) =>
      step === 'vote' ? 'hold' : round > (seat.name === 's0' ? 2 : 1) ? 'CONCLUDED' : 'Vote: ship',
    );
    expect(votes.ballots.map(({ choice }) => choice)).toEqual(['ship', 'hold']);
  });

  test('shows a seat without a session its earlier turn, when it has nothing to add', async () => {
    const earlier = [{ topic: 'Q', turns: [{ seat: 's0', round: 1, text: 'MY POSITION' }], synthesis: null }];
    const { orders } = await hold('debate', { seats: seatsOf(1), topic: '', rounds: 1, earlier }, () => 'CONCLUDED');
    expect(orders.find(({ step }) => step === 'vote').prompt).toContain('MY POSITION');
  });

  test('still counts a default seat that loses its sign-in after it spoke', async () => {
    const run = await hold('debate', { seats: seatsOf(2, true), expect: 'ship' }, ({ seat, round }) =>
      seat.name === 's1' && round === 2 ? failure('auth') : 'Vote: ship',
    );
    expect([run.code, run.votes.winner]).toEqual([4, null]);
  });
});

describe('the choices', () => {
  const job = { kind: 'debate', topic: '', earlier: [{ turns: [{ round: 2 }] }] };
  test.each([
    [{ choices: 'ship' }, 'names 1 choice'],
    [{ choices: 'ship,SHIP' }, 'read the same'],
    [{ choices: 'ship,Abstain' }, 'cannot be a choice'],
    [{ choices: 'ship,a\nb' }, 'cannot be a choice'],
    [{ choices: 'ship,hold', expect: 'go' }, 'not among'],
    [{ expect: 'go' }, 'needs a vote'],
  ])('%j is refused', (options, message) => expect(() => parsePoll(options, job, undefined)).toThrow(message));

  test('stay with their question', () => {
    const before = { choices: ['a', 'b'], expected: 'a', arguedIn: 1 };
    expect(parsePoll({}, job, before)).toEqual(before);
    expect(parsePoll({}, { ...job, topic: 'New' }, before)).toBeUndefined();
    expect(parsePoll({ choices: 'a,c' }, job, before)).toEqual({ choices: ['a', 'c'], arguedIn: 3 });
  });
});

test('a terminal gets real names, but not in code or for the labels of the user', () => {
  const job = { seats: seatsOf(1), seed: 1 };
  expect(withNames('Participant A is right.', job, 'Q')).toBe('`s0` is right.');
  expect(withNames('See `Participant A`.', job, 'Q')).toMatch(/^See `Participant A`.\n/);
  expect(withNames('Participant A left.', job, 'Did Participant A leave?')).toMatch(/^Participant A left/);
});

test('a retry pays only for the vote that is missing, and the gate holds in the background', async () => {
  const world = await fakeWorld(`const prompt = read();
    if (/Write the synthesis/.test(prompt)) answer(/JSON/.test(prompt) ? '{}' : 'SYNTHESIS');
    else if (model === 'sure') answer('Vote: ship');
    else answer(/No vote of yours/.test(prompt) && fs.existsSync('mended') ? 'Vote: hold' : 'Hard to say.');`);
  const steps = ({ calls }) => calls.map(({ step }) => step[0]).join('');
  const args = ['panel', '--agents', 'claude:sure,claude:vague', '--choices', 'ship,hold', '--expect', 'SHIP', 'Q'];
  const cut = await json(world, [...args, '--max-calls', '3']);
  expect([cut.code, steps(cut)]).toEqual([4, 'aas']);
  expect(cut.stderr).toMatch(/^This takes up to 3 calls/);
  const vague = await json(world, ['runs', 'retry', 'last', '--max-calls', '9']);
  expect([vague.code, steps(vague), vague.votes.ballots[1].status]).toEqual([4, 'aasv', 'unreadable']);
  put(world.repo, { mended: '' });
  await world.cli(['runs', 'retry', 'last', '--detach']);
  const whole = await json(world, ['runs', 'watch', 'last']);
  expect([whole.code, steps(whole), callsIn(world).length]).toEqual([3, 'aasvvs', 6]);
  expect(whole.answer).toMatch(/^## Vote\n\nNo winner.*share a vendor.*SYNTHESIS$/s);
  expect((await world.cli(['runs', 'show', 'last', '--format', 'html'])).stdout).toMatch(/Did not pass.*No winner/s);
});
