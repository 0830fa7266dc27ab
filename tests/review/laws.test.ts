// Seeded sequences of what people do between reviews. After each step, a second look is held to these laws:
// 1. With reviewers that always answer alike, it leaves open the same findings, and gates the same, as a full review.
// 2. A finding is gone only if its faulty line is.
// 3. A dismissal hides that fault on that line, and nothing else.
// 4. A gate passes only if enough seats have read every file.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../src/core/redactor';
import { toDismissal } from '../../src/kinds/review/dismissals/dismissal';
import { failsGate, stands } from '../../src/kinds/review/gate';
import { runReview } from '../../src/kinds/review/run';
import { failure, scriptedContext, seatNamed } from '../structured/scripted-context';
import { createRepository, jobOf, numberedLines, prepareReview } from './support';

const SEATS = [seatNamed('a'), seatNamed('b')];
const SEEDS = Number(process.env.TEST_SEEDS ?? 4);
const FAULT = /^fault(\d+)\(.*$/;

/** `a` sees every fault and `b` the even ones. A quiet reviewer sees none. */
function answer({ seat, prompt }, isQuiet: boolean) {
  const findings = [];
  let file = '';
  for (const line of isQuiet ? [] : prompt.split('\n')) {
    file = /^File: (\S+)/.exec(line)?.[1] ?? file;
    const [, number, quote = ''] = /^ *(\d+) \+(.*)/.exec(line) ?? [];
    const fault = FAULT.exec(quote)?.[1];
    if (!fault || (seat.name === 'b' && Number(fault) % 2)) continue;
    findings.push({
      severity: 'high',
      title: `Fault ${fault}`,
      explanation: 'Scripted.',
      file,
      line: Number(number),
      quote,
    });
  }
  return JSON.stringify({ summary: 'Scripted.', findings });
}

async function team() {
  const repo = await createRepository();
  const dismissals = [];
  const dismissedLines = new Set<string>();
  let [files, count] = [['one.js', 'two.js'], 0];
  const linesOf = (file) =>
    existsSync(join(repo.repo, file)) ? readFileSync(join(repo.repo, file), 'utf8').split('\n') : [];
  const edit = (file, change) => repo.write({ [file]: change(linesOf(file)).join('\n') });
  const commit = (...flags) => {
    repo.git('add', '--all');
    repo.git('commit', '-qm', `Step ${++count}`, '--allow-empty', ...flags);
  };
  const withFault = (change) => (pick) => {
    const faults = files.flatMap((file) =>
      linesOf(file)
        .filter((line) => FAULT.test(line))
        .map((line) => ({ file, line })),
    );
    const { file, line } = faults[pick % faults.length] ?? {};
    if (file) edit(file, (lines) => lines.map((each) => (each === line ? change(line) : each)));
  };
  const insert = (text) => (pick) =>
    edit(files[pick % files.length], (lines) => lines.toSpliced(pick % lines.length, 0, text()));
  const steps = {
    fault: insert(() => `fault${++count}(value);`),
    edit: insert(() => `harmless${++count}();`),
    fix: withFault(() => `mended${++count}();`),
    rewrite: withFault((line) => `${line} // ${++count}`),
    commit: () => commit(),
    amend: () => commit('--amend'),
    rename(pick) {
      const [from, to] = [files[pick % files.length], `moved${++count}.js`];
      repo.git('add', '--all');
      repo.git('mv', from, to);
      files = files.map((file) => (file === from ? to : file));
    },
    rebase() {
      commit();
      const branch = repo.git('branch', '--show-current').trim();
      repo.git('checkout', '-q', 'main');
      repo.commit({ [`theirs${++count}.js`]: `fault${++count}(theirs);\n` });
      repo.git('rebase', '-q', 'main', branch);
    },
    branch: () => repo.git('checkout', '-qb', `work${++count}`),
    /** To an unrelated branch, where a look must begin afresh, and back. */
    async detour(_pick, last) {
      commit();
      const branch = repo.git('branch', '--show-current').trim();
      repo.git('checkout', '-qb', `unrelated${++count}`, 'main');
      repo.commit({ [`unrelated${count}.js`]: 'harmless();\n' });
      const { job, state } = await review({ uncommitted: true }, last);
      expect([job.review.earlier, state.findings, state.gone]).toEqual([undefined, [], []]);
      repo.git('checkout', '-q', branch);
    },
    merge() {
      commit();
      repo.git('checkout', '-q', 'main');
      repo.commit({ [`theirs${++count}.js`]: `fault${++count}(theirs);\n` });
      repo.git('checkout', '-q', '-');
      repo.git('merge', '-q', '--no-edit', 'main');
    },
    dismiss(pick, last) {
      const finding = last.state.findings.filter(({ located }) => located)[pick % 3];
      if (!finding) return;
      dismissals.push(toDismissal(finding, 'Scripted.'));
      dismissedLines.add(finding.quote);
    },
  };
  repo.git('branch', '-M', 'main');
  repo.commit({ 'one.js': numberedLines(12, 'old') });
  repo.git('checkout', '-qb', 'work');
  repo.commit({
    'one.js': `fault1000(value);\n${numberedLines(12, 'old')}`,
    'two.js': 'start();\nfault1001(value);\n',
  });

  async function run(job, { down = '', isQuiet = false }) {
    const context = scriptedContext((order) =>
      order.seat.name === down ? failure('provider_error') : answer(order, isQuiet),
    );
    return { id: 'earlier', job, state: { ...(await runReview(job, context)), calls: [] }, asked: context.orders };
  }
  async function review(options, parent?, reviewers = {}) {
    const context = {
      cwd: repo.repo,
      focus: '',
      seats: SEATS,
      parent,
      redactor: new Redactor(),
      warn() {},
      signal: new AbortController().signal,
    };
    const spec = await prepareReview(options, context);
    return run(
      jobOf({ ...spec, failOn: 'high', minSeats: 2, dismissals: [...dismissals] }, { seats: SEATS, quorum: 1 }),
      reviewers,
    );
  }
  return { steps, review, run, dismissedLines, allLines: () => files.flatMap(linesOf) };
}

const outcome = ({ job, state }) => ({
  status: state.status,
  fails: failsGate(job.review, state),
  open: state.findings
    .filter(stands)
    .map(({ title, file, line, seats }) => `${title} ${file}:${line} ${seats}`)
    .sort(),
});

const STEP = fc.record({
  name: fc.constantFrom(
    ...'fault fault edit fix rewrite commit amend rename rebase merge branch detour dismiss'.split(' '),
  ),
  pick: fc.nat(50),
  trouble: fc.constantFrom('none', 'none', 'down', 'retried', 'quiet'),
});

test.for(Array.from({ length: SEEDS }, (_, seed) => seed + 1))('the laws hold in sequence %i', async (seed) => {
  const { steps, review, run, dismissedLines, allLines } = await team();
  const whole = { base: 'main', uncommitted: true };
  let last = await review([whole, { commit: 'HEAD' }, {}][seed % 3]);
  const sequence = fc.sample(STEP, { seed, numRuns: 9, unbiased: true });
  for (const [index, { name, pick, trouble }] of sequence.entries()) {
    const story = JSON.stringify(sequence.slice(0, index + 1));
    const look = async (reviewers = {}) => {
      const next = await review({ uncommitted: true }, last, reviewers);
      expect(next.job.review.earlier, story).toBeDefined();
      expect(
        next.state.gone.filter(({ quote }) => allLines().includes(quote)),
        story,
      ).toEqual([]);
      return next;
    };
    await steps[name](pick, last);
    // A quiet reviewer is a side track, since it would rightly be believed about new code.
    if (trouble === 'quiet') await look({ isQuiet: true });
    else if (trouble !== 'none') {
      const down = pick % 2 ? 'a' : 'b';
      last = await look({ down });
      expect(last.state.status, story).toBe(last.asked.length > 0 ? 'partial' : 'ok');
      if (trouble === 'retried') last = await run(last.job, {});
    }
    last = await look();
    if (trouble === 'retried') expect(last.asked, story).toEqual([]);
    if (trouble === 'down') expect(last.asked.length, story).toBeLessThanOrEqual(1);
    expect(outcome(last), story).toEqual(outcome(await review(whole)));
    for (const { quote, dismissed } of last.state.findings) expect(dismissed, story).toBe(dismissedLines.has(quote));
  }
});
