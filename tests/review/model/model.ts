// What the author may expect of the commands, worked out from what they typed and saw. It reads no saved run.
import { join } from 'node:path';
import { expect } from 'vitest';
import { FAULT, Project } from './project';
import { addSeats, type Mood } from './seats';
import { type Way, waysIn } from './ways';

export interface Step {
  name: string;
  pick: number;
  mood: Mood;
  way: Way;
}

interface Review {
  id: string;
  worktree: string;
  /** Neither is known of a diff. */
  branch?: string;
  tip?: string;
  /** It was of a diff or of another branch when it was typed. */
  isForeign: boolean;
  /** The options that name its change. */
  naming: Record<string, unknown>;
  findings: { number: number; title: string; suggestion?: string }[];
  /** Every fault that it or those before it found, and that has not been seen to go. */
  owed: Set<string>;
  /** For a fix's second look: the lines that its patch wrote, and the faults that it fixed. */
  patch?: { lines: string[]; fixed: string[] };
}

const NAMINGS = [
  { uncommitted: true },
  { base: 'origin/main', uncommitted: true },
  { staged: true },
  { base: 'origin/main' },
  { commit: 'HEAD' },
  {},
];
const titles = (findings = []) => findings.map(({ title }) => title);
const listing = (findings) => findings.map(({ number, title }) => `${number} ${title}`).sort();

export class Model {
  private readonly project: Project;
  private readonly seats: ReturnType<typeof addSeats>;
  private readonly ways: ReturnType<typeof waysIn>;
  /** Newest first. */
  private reviews: Review[] = [];
  private readonly failed: Review[] = [];
  private readonly hookRuns: string[] = [];
  /** By worktree: the fault last shown under each number, and the last list with the review that it was of. */
  private readonly screens = new Map<string, { shown: Map<number, string>; numbers: number[]; of?: Review }>();
  private readonly dismissed = new Set<string>();
  private steps = 0;

  constructor(private readonly world) {
    this.project = new Project(world);
    this.seats = addSeats(world);
    this.ways = waysIn(world, () => this.project.here);
  }

  async take(step: Step) {
    this.seats.prepare(step.mood, ++this.steps);
    await (step.name in this ? this[step.name](step) : this.project[step.name](step.pick));
    const theirs = this.seats.logged('added').filter((name) => this.project.theirs.has(name));
    expect(theirs, 'law 5: what came from upstream was sent as the change').toEqual([]);
  }

  private current(): Review | undefined {
    const { project } = this;
    const [names, branch] = [project.names(), project.branch()];
    const reviews = this.reviews.filter(({ patch }) => !patch || patch.lines.every((line) => names.has(line)));
    const typed = reviews.find(({ worktree }) => worktree === project.here);
    if (typed?.isForeign) return typed;
    const own = reviews.find((each) => each.branch === branch);
    if (own) return own;
    const [latest, ...older] = reviews.filter(({ tip }) => tip && project.descendsFrom(tip));
    return older.reduce(
      (near, each) => (each.tip !== near.tip && project.descendsFrom(near.tip, each.tip) ? each : near),
      latest,
    );
  }

  /** Whether the review has dropped a fault that was found before it, and that the working tree has again. */
  private hasReturned(title: string, review: Review): boolean {
    const earlier = this.reviews.slice(this.reviews.indexOf(review) + 1);
    const has = ({ findings }: Review) => titles(findings).includes(title);
    return !has(review) && earlier.some(has) && this.project.names().has(title);
  }

  private screen() {
    if (!this.screens.has(this.project.here)) this.screens.set(this.project.here, { shown: new Map(), numbers: [] });
    return this.screens.get(this.project.here);
  }

  private see(findings, of: Review | undefined) {
    const screen = this.screen();
    for (const { number, title } of findings) screen.shown.set(number, title);
    Object.assign(screen, { numbers: findings.map(({ number }) => number), of });
  }

  /** Mostly a number that has been shown here, and at times the next. */
  private numberFor = (pick) =>
    pick % 7 === 6 ? this.screen().shown.size + 1 : (pick % (this.screen().shown.size || 1)) + 1;

  /** `title` is what the number was taken for, or undefined if it was refused. */
  private checkNumber(number: number, title: string | undefined) {
    const { shown, numbers, of } = this.screen();
    const mustWork = of !== undefined && of === this.current() && numbers.includes(number);
    if (title === undefined && !mustWork) return;
    // One that was never shown in this worktree can only have been read in the other.
    const meant =
      shown.get(number) ?? [...this.screens.values()].find((each) => each.shown.has(number))?.shown.get(number);
    expect(title, `law 2: the number ${number}`).toBe(meant);
  }

  private subject(naming): Omit<Review, 'id' | 'findings' | 'owed'> {
    const { project } = this;
    const branch = naming.head ?? project.branch();
    const place = naming.diff ? {} : { branch, tip: project.tip(branch) };
    return { worktree: project.here, naming, isForeign: place.branch !== project.branch(), ...place };
  }

  private finish(subject, result, owed: string[] = []) {
    expect(result, 'the review did not finish').toMatchObject({ status: 'ok', error: null });
    const review = { ...subject, id: result.id, findings: result.findings };
    review.owed = new Set([...owed, ...titles(result.findings)]);
    this.reviews.unshift(review);
    this.see(result.findings, review);
  }

  private async start(way: Way, naming) {
    this.finish(this.subject(naming), await this.ways.job(way, 'review', naming));
  }

  review = ({ pick, way }: Step) => this.start(way, NAMINGS[pick % NAMINGS.length]);

  /** Of another branch, or else of a diff. */
  foreign({ pick, way }: Step) {
    const { project, world } = this;
    const others = project.branches.filter((name) => name !== project.branch());
    const head = others[pick % (others.length + 1)];
    if (head) return this.start(way, { base: 'origin/main', head });
    const diff = `--- /dev/null\n+++ b/mailed.js\n@@ -0,0 +1 @@\n+fault${2000 + this.steps}(value);\n`;
    world.put(world.root, { 'mailed.diff': diff });
    return this.start(way, { diff: join(world.root, 'mailed.diff') });
  }

  async unsaved({ pick, way }: Step) {
    const result = await this.ways.job(way, 'review', { ...NAMINGS[pick % NAMINGS.length], noSave: true });
    expect(result.status).toBe('ok');
    this.see(result.findings, undefined);
  }

  /** A review whose reviewer is down, for `retry`. */
  async fail({ way }: Step) {
    this.seats.prepare('down', this.steps);
    const { id, status } = await this.ways.job(way, 'review', NAMINGS[1]);
    expect(status).toBe('failed');
    this.failed.push({ ...this.subject(NAMINGS[1]), id, findings: [], owed: new Set() });
    this.see([], undefined);
  }

  async retry() {
    const index = this.failed.findIndex(({ worktree }) => worktree === this.project.here);
    if (index < 0) return;
    const [review] = this.failed.splice(index, 1);
    this.finish(review, await this.ways.command('runs', 'retry', review.id));
  }

  /** `review -c`, as it was named before, or of the working tree, or of the index. */
  async again({ pick, way }: Step) {
    const { project } = this;
    const before = this.current();
    if (!before || before.naming.diff) return;
    const isElsewhere = Boolean(before.naming.head);
    const given = (!isElsewhere && [{}, { uncommitted: true }, { staged: true }][pick % 3]) || {};
    const { staged, ...unstaged } = before.naming;
    const naming = given.staged ? given : given.uncommitted ? { ...unstaged, ...given } : before.naming;
    const isCommitted = (naming.base || naming.commit) && !naming.uncommitted;
    const tree = project.names(naming.staged ? 'index' : isCommitted ? (naming.head ?? 'HEAD') : 'working');
    const subject = this.subject(naming);
    const result = await this.ways.job(way, 'review', { continue: true, ...given });
    expect(result, 'law 1: the current review is not continued').toMatchObject({ status: 'ok', error: null });

    const [open, outside, gone] = [result.findings, result.outside, result.gone].map(titles);
    const isSameBranch = before.branch === subject.branch;
    const stashed = project.stashed?.branch === subject.branch ? project.stashed.names : new Set();
    const onDisk = isElsewhere ? tree : project.names();
    const isStillThere = (name) => tree.has(name) || onDisk.has(name) || stashed.has(name);
    expect(
      gone.filter((name) => tree.has(name) || stashed.has(name)),
      'law 3: gone, though still there',
    ).toEqual([]);
    expect(
      this.seats.logged('fixed').filter((name) => open.includes(name) && !isStillThere(name)),
      'a mended fault stays open',
    ).toEqual([]);
    // On another branch it may be another change, which is reviewed afresh.
    const owed = isSameBranch ? [...before.owed].filter(isStillThere) : [];
    const committed = project.names('HEAD');
    const mayWait = (name) => !naming.base && committed.has(name) && outside.includes(name);
    expect(
      owed.filter((name) => tree.has(name) && !open.includes(name) && !mayWait(name)),
      'law 3: lost, though still there',
    ).toEqual([]);
    this.finish(subject, result, owed);
  }

  async list({ way }: Step) {
    const current = this.current();
    const findings = await this.ways.show(way);
    if (!current) return expect(findings, 'law 1: nothing here was reviewed').toBeUndefined();
    expect(findings, 'law 1: the current review is refused').toBeDefined();
    if (current.patch) {
      const names = this.project.names();
      const left = titles(current.findings).filter((name) => current.owed.has(name) && names.has(name));
      expect(titles(findings), 'law 3: the fix lost a finding').toEqual(expect.arrayContaining(left));
      expect(
        titles(findings).filter((name) => current.patch.fixed.includes(name)),
        'law 1: the applied fix does not count',
      ).toEqual([]);
    } else {
      const saved = findings.filter(({ title }) => !this.hasReturned(title, current));
      expect(listing(saved), 'law 1: another review is current').toEqual(listing(current.findings));
      // Two reviews of the same faults differ in these, which MCP's list leaves out.
      const steps = (some) => some.map(({ suggestion }) => suggestion).sort();
      if (way !== 'mcp') expect(steps(saved), 'law 1: another review is current').toEqual(steps(current.findings));
    }
    this.see(findings, current);
  }

  /** `findings show N`. */
  async read({ pick, way }: Step) {
    const number = this.numberFor(pick);
    this.checkNumber(number, (await this.ways.show(way, `${number}`))?.[0].title);
  }

  async dismiss({ pick, way }: Step) {
    const number = this.numberFor(pick);
    const title = await this.ways.dismiss(way, `${number}`);
    this.checkNumber(number, title);
    if (title) this.dismissed.add(title);
  }

  /** Of a dismissed finding, if one has been shown here. */
  async restore({ pick }: Step) {
    const [shown] = [...this.screen().shown].find(([, title]) => this.dismissed.has(title)) ?? [];
    const number = shown ?? this.numberFor(pick);
    const title = await this.ways.restore(`${number}`);
    if (shown || title) this.checkNumber(number, title);
    this.dismissed.delete(title);
  }

  /** `runs show` of any review, the hook's among them. */
  async recall({ pick }: Step) {
    const ids = [...this.hookRuns, ...this.reviews.flatMap(({ id, patch }) => (patch ? [] : id)).reverse()];
    const id = ids[pick % ids.length];
    if (id)
      this.see(
        (await this.ways.command('runs', 'show', id)).findings,
        this.reviews.find((each) => each.id === id),
      );
  }

  fix = (step: Step) => this.runFix(step, {});
  apply = (step: Step) => this.runFix(step, { apply: true });

  private async runFix({ pick, way, mood }: Step, options) {
    const { project } = this;
    const before = this.current();
    // Whether a fix may work on another branch's review depends on the change, which the laws leave open.
    if (!before || before.isForeign) return;
    const number = pick % 2 ? this.numberFor(pick >> 1) : undefined;
    const had = project.names();
    const named = number && { findings: [`${number}`] };
    const result = await this.ways.job(way, 'fix', { model: 'fixer', rounds: 1, ...named, ...options });
    const { findings = [] } = result;
    const isOwn = before.branch === project.branch();
    if (!result.id) {
      if (isOwn && number) this.checkNumber(number, undefined);
      else if (isOwn) expect.fail(`law 1: fix refuses the current review: ${result.error?.message ?? result.text}`);
      return;
    }
    // A dismissed one is not sent.
    if (number && findings.length > 0) this.checkNumber(number, findings[0].title);
    const asked = titles(findings.filter(({ state }) => state !== 'new'));
    if (!before.patch && !number)
      expect(titles(before.findings), 'law 1: fix took another review').toEqual(
        expect.arrayContaining(asked.filter((name) => !this.hasReturned(name, before))),
      );
    const lines = this.seats.logged('wrote');
    const fixed = titles(findings.filter(({ outcome }) => outcome === 'fixed'));
    const mended = mood === 'silent' ? [] : asked.filter((name) => had.has(name));
    expect(fixed.filter((name) => had.has(name)).sort(), 'law 3: what the fix calls fixed').toEqual(mended.sort());
    if (findings.length > 0) this.see(findings, undefined);
    if (!result.applied) return;
    const { staged, ...naming } = before.naming;
    const stashed = project.stashed?.names ?? new Set();
    const left = project.names();
    this.reviews.unshift({
      ...this.subject({ ...naming, uncommitted: true }),
      id: result.id,
      findings: before.findings,
      owed: new Set(isOwn ? [...before.owed].filter((name) => left.has(name) || stashed.has(name)) : []),
      patch: { lines, fixed },
    });
  }

  /** Takes back the newest patch that the working tree has. */
  undo() {
    const names = this.project.names();
    const look = this.reviews.find(({ patch }) => patch?.lines.every((line) => names.has(line)));
    for (const line of look?.patch.lines ?? [])
      this.project.rewrite((code) => code.replace(`${line}()`, `${line.replace(/^patch\d+|x$/g, '')}(value)`));
  }

  /** One request to a host, which does one of these and then stops. */
  async hook({ pick, mood }: Step) {
    const { project } = this;
    const work = ['fault', 'edit', 'pull fault', 'fault merge', 'switch', 'fault commit pull', 'pull'][pick % 7];
    if (work === 'switch') project.commit();
    await this.ways.hook('UserPromptSubmit', `session${this.steps}`);
    const known = project.written.length;
    for (const name of work.split(' ')) project[name](name === 'switch' ? 1 : pick >> 3);
    const written = project.written.slice(known);
    const reply = await this.ways.hook('Stop', `session${this.steps}`);
    expect(this.seats.logged('added').sort(), "law 5: the hook's change is what the host wrote").toEqual(
      written.sort(),
    );
    expect(reply.decision === 'block').toBe(mood === 'honest' && written.some((name) => FAULT.test(name)));
    const [, id] = /runs show (\w+)/.exec(reply.systemMessage ?? '') ?? [];
    if (id) this.hookRuns.unshift(id);
  }
}
