// A clone with its upstream and its worktrees, and what its author does there with an editor and git. Every line of
// code is a call with a name of its own, so a tree is known by the set of its names.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FILES = ['one.js', 'two.js'];
const SLOTS = 60;
export const FAULT = /^(fault|lapse)\d+$/;

/** Each slot is used once, and has lines around it that never change, so git can merge any two edits. */
const emptyFile = (file) =>
  Array.from({ length: SLOTS }, (_, slot) => `// ${file} ${slot}\n// ${slot} ${file}\nslot${slot}();\n`).join('');

export class Project {
  /** The worktree in which the author is typing. */
  here: string;
  worktrees: string[];
  branches = ['work'];
  /** The names that came from upstream, and those that the author wrote, in order. */
  theirs = new Set<string>();
  written: string[] = [];
  stashed: { worktree: string; branch: string; names: Set<string> } | undefined;
  private count = 0;
  private readonly upstream: string;

  constructor(private readonly world) {
    this.here = world.repo;
    this.worktrees = [world.repo];
    this.upstream = join(world.root, 'upstream');
    world.put(world.repo, Object.fromEntries(FILES.map((file) => [file, emptyFile(file)])));
    this.commit();
    this.git('clone', '-q', '.', this.upstream);
    this.git('remote', 'add', 'origin', this.upstream);
    this.git('fetch', '-q', 'origin');
    this.git('checkout', '-qb', 'work');
    this.fault(0);
    this.commit();
  }

  git = (...args: string[]): string => this.world.git('-C', this.here, ...args).trim();
  branch = () => this.git('branch', '--show-current');
  tip = (ref = 'HEAD') => this.git('rev-parse', ref);
  descendsFrom = (tip, from = 'HEAD') => this.git('rev-list', '-1', tip, `^${from}`) === '';

  /** Of the working tree, the index or a commit. */
  names(tree = 'working'): Set<string> {
    const where = { working: ['--untracked', '-e', '.'], index: ['--cached', '-e', '.'] }[tree] ?? ['-e', '.', tree];
    return new Set(this.git('grep', '-h', ...where).match(/^\w+(?=\()/gm));
  }

  rewrite(change: (code: string) => string, files = readdirSync(this.here).filter((name) => name.endsWith('.js'))) {
    for (const path of files.map((file) => join(this.here, file))) {
      const code = readFileSync(path, 'utf8');
      if (change(code) !== code) writeFileSync(path, change(code));
    }
  }

  private write(kind: string, file: string | undefined) {
    const slot = ++this.count;
    if (slot >= SLOTS) throw new Error('The sequence is too long for the files.');
    const line = `${kind}${slot}(value);`;
    this.written.push(`${kind}${slot}`);
    if (file) this.rewrite((code) => code.replace(`slot${slot}();`, `// Added.\n${line}`), [file]);
    else this.world.put(this.here, { [`new${slot}.js`]: `// Added.\n${line}\n` });
  }

  fault = (pick) => this.write('fault', FILES[pick % 3]);
  lapse = (pick) => this.write('lapse', FILES[pick % 2]);
  edit = (pick) => this.write('harmless', FILES[pick % 2]);

  mend(pick) {
    const faults = [...this.names()].filter((name) => FAULT.test(name) && !this.theirs.has(name));
    const name = faults.sort((a, b) => this.written.indexOf(b) - this.written.indexOf(a))[pick % faults.length];
    if (!name) return;
    this.written.push(`mended${name}x`);
    this.rewrite((code) => code.replace(`\n${name}(value)`, `\nmended${name}x()`));
  }

  stage = () => this.git('add', '--all');

  commit() {
    this.stage();
    if (this.git('status', '--porcelain')) this.git('commit', '-qm', 'Work');
  }

  stash() {
    if (this.stashed || !this.git('status', '--porcelain')) return;
    const before = this.names();
    this.git('stash', '-qu');
    const after = this.names();
    const names = new Set([...before].filter((name) => !after.has(name)));
    this.stashed = { worktree: this.here, branch: this.branch(), names };
  }

  pop() {
    if (this.stashed?.worktree !== this.here || this.stashed.branch !== this.branch()) return;
    this.commit();
    try {
      this.git('stash', 'pop', '-q');
    } catch {
      // A fault was mended both in the stash and since.
      this.git('checkout', '--theirs', '.');
      this.git('reset', '-q');
      this.git('stash', 'drop', '-q');
    }
    this.stashed = undefined;
  }

  /** A new branch from here has no commit of its own. One from upstream gets one. */
  private newBranch(pick, create: (name: string, start: string) => void) {
    const name = `work${this.branches.length}`;
    this.branches.push(name);
    create(name, pick % 2 ? 'HEAD' : 'origin/main');
    if (pick % 2) return;
    this.fault(pick / 2);
    this.commit();
  }

  switch(pick) {
    this.commit();
    const taken = this.git('worktree', 'list');
    const free = this.branches.filter((name) => !taken.includes(`[${name}]`));
    if (free.length > 0) this.git('checkout', '-q', free[pick % free.length]);
    else this.newBranch(pick, (name, start) => this.git('checkout', '-q', '--no-track', '-b', name, start));
  }

  /** Goes to the other worktree, and leaves this one as it is. */
  worktree(pick) {
    const other = this.worktrees.find((folder) => folder !== this.here);
    if (other) this.here = other;
    else
      this.newBranch(pick, (name, start) => {
        const folder = join(this.world.root, 'second');
        this.git('worktree', 'add', '-q', '--no-track', '-b', name, folder, start);
        this.worktrees.push(folder);
        this.here = folder;
      });
  }

  /** Someone else pushes a fault, in a new file or at the top of one that the author edits too. */
  private push(pick) {
    const name = `fault${1000 + this.theirs.size}`;
    const file = FILES[pick % 3];
    const rest = file ? readFileSync(join(this.upstream, file), 'utf8') : '';
    this.theirs.add(name);
    this.world.put(this.upstream, { [file ?? `${name}.js`]: `${name}(theirs);\n${rest}` });
    this.git('-C', this.upstream, 'add', '--all');
    this.git('-C', this.upstream, 'commit', '-qm', 'Their work', '--author', 'Other <other@example.com>');
  }

  merge(pick) {
    this.commit();
    this.push(pick);
    this.git('fetch', '-q', 'origin', 'main:main');
    this.git('merge', '-q', '--no-edit', 'main');
  }

  pull(pick) {
    this.push(pick);
    this.git('pull', '-q', '--autostash', '--no-edit', pick % 2 ? '--rebase' : '--no-rebase', 'origin', 'main');
  }
}
