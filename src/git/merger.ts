import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Scope } from '../process/scope';
import { NO_CONVERSION } from './objects';
import type { Section } from './patch-sections';
import { WITHOUT_REPOSITORY } from './policy';
import { type Git, gitFailure, gitOutput, tryGit } from './run';

/** Has git patch and merge bytes in a temporary folder, where no name, attribute or setting of the user's counts. */
export class Merger {
  private readonly scope = new Scope();
  private readonly git: Git;

  constructor() {
    const folder = dirname(this.scope.write('.keep', ''));
    for (const name of ['objects', 'refs']) this.scope.write(`.git/${name}/.keep`, '');
    this.scope.write('.git/HEAD', 'ref: refs/heads/unborn\n');
    this.scope.write('.git/info/attributes', NO_CONVERSION);
    const env = { ...WITHOUT_REPOSITORY, GIT_DIR: join(folder, '.git'), GIT_WORK_TREE: folder };
    this.git = { directory: folder, env, within: this.scope.marker };
  }

  /** What each section makes of its starting content. */
  async patch(items: { section: Section; base: Buffer | undefined }[]): Promise<(Buffer | undefined)[]> {
    const patches = items.map(({ section }, index) => section.patchFor(String(index)));
    for (const [index, { base }] of items.entries())
      if (base && patches[index] && !/^.*\nnew file mode /.test(patches[index])) this.scope.write(String(index), base);
    // A binary patch carries whole ids, which git checks.
    if (patches.some((patch) => /^(.*\n){1,2}index \w{64}/.test(patch)))
      this.scope.write('.git/config', '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n');
    const input = Buffer.from(patches.join(''), 'latin1');
    if (input.length > 0)
      await gitOutput(this.git, ['-c', 'apply.ignoreWhitespace=no', 'apply', '--whitespace=nowarn'], { input });
    return items.map(({ base }, index) =>
      patches[index] ? readFileSync(join(this.git.directory, String(index))) : base,
    );
  }

  /** Undefined on a conflict, which two changes to a binary file always are. */
  async merge(base: Buffer, ours: Buffer, theirs: Buffer): Promise<Buffer | undefined> {
    if (ours.equals(base) || ours.equals(theirs)) return theirs;
    if (theirs.equals(base)) return ours;
    const paths = Object.entries({ ours, base, theirs }).map(([name, bytes]) => this.scope.write(name, bytes));
    const result = await tryGit(this.git, ['merge-file', '--quiet', ...paths]);
    if (result.exitCode === null) throw gitFailure(result);
    return result.exitCode === 0 ? readFileSync(join(this.git.directory, 'ours')) : undefined;
  }

  close(): void {
    this.scope.close();
  }
}
