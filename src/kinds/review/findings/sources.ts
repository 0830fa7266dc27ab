import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { Redactor } from '../../../core/redactor';
import { readBlob } from '../../../git/objects';
import { SecretFiles } from '../../../secrets/files';
import { MAX_CHANGE_BYTES } from '../change/change';
import { readWorkingFile } from '../change/contents';
import { linesBetween, stretchesOfText } from '../change/snapshots';
import type { ReviewSpec, Snapshot, Stretch, Version } from '../saved';

/** The path from the root with forward slashes, or null for one that leaves the working tree. */
export function pathWithin(root: string, absolute: string): string | null {
  const path = relative(root, absolute);
  const steps = path.split(sep);
  const outside = !path || isAbsolute(path) || steps[0] === '..' || steps.some((step) => /^\.git$/i.test(step));
  return outside ? null : steps.join('/');
}

function readFromWorkingTree(root: string, path: string): string | null {
  try {
    const real = realpathSync(join(root, path));
    if (pathWithin(realpathSync(root), real) === null) return null;
    const { size, bytes } = readWorkingFile(real, MAX_CHANGE_BYTES);
    return size === bytes.length ? bytes.toString() : null;
  } catch {
    return null;
  }
}

/** The index may have moved on, so what the run remembers of it comes first. */
function stagedName({ head, staged }: Version & { kind: 'index' }, path: string): string {
  const entry = staged?.find((line) => line.slice(line.indexOf('\t') + 1) === path);
  return entry?.split(/[ \t]/)[1] ?? `${staged && head ? head : ':0'}:${path}`;
}

function agrees(whole: Stretch[], { stretches }: Snapshot): boolean {
  const lines = linesBetween(whole, 1, 2 ** 31);
  return stretches.every(({ start, text }) =>
    text.split('\n').every((line, index) => lines.get(start + index)?.trimEnd() === line.trimEnd()),
  );
}

/** The files of the reviewed version: from the saved run where it has them, else from the repository. */
export class Sources {
  readonly snapshots: Map<string, Snapshot>;
  private readonly secrets: SecretFiles;
  private readonly loaded = new Map<string, Stretch[] | null>();

  constructor(
    private readonly spec: ReviewSpec,
    readonly redactor: Redactor,
    private readonly workingTree = spec.root,
  ) {
    this.snapshots = new Map(spec.snapshots.map((snapshot) => [snapshot.path, snapshot]));
    this.secrets = new SecretFiles(spec.hide, [spec.root]);
  }

  isHidden(path: string): boolean {
    return this.secrets.isHidden(join(this.spec.root, path));
  }

  isSecret(path: string): boolean {
    return this.secrets.has(join(this.spec.root, path));
  }

  /** All that is known of a file, or null if the reviewed version has none by that name. */
  async read(path: string): Promise<Stretch[] | null> {
    if (!this.loaded.has(path)) this.loaded.set(path, await this.load(path));
    return this.loaded.get(path) ?? null;
  }

  private async load(path: string): Promise<Stretch[] | null> {
    if (this.isHidden(path)) return null;
    const snapshot = this.snapshots.get(path);
    if (snapshot?.whole) return snapshot.stretches;
    const text = await this.readFromRepository(path);
    const whole = text === null ? null : stretchesOfText(this.redactor.lines(text.split('\n')).join('\n'));
    // A file that contradicts the diff is another version of it.
    return !snapshot || (whole && agrees(whole, snapshot)) ? whole : snapshot.stretches;
  }

  private async readFromRepository(path: string): Promise<string | null> {
    const { root, version } = this.spec;
    if (path.includes('\0') || pathWithin(root, join(root, path)) !== path) return null;
    if (version.kind !== 'commit' && version.kind !== 'index')
      return this.secrets.has(join(root, path)) ? null : readFromWorkingTree(this.workingTree, path);
    if (this.secrets.whyByName(join(root, path))) return null;
    const name = version.kind === 'commit' ? `${version.id}:${path}` : stagedName(version, path);
    // Not the run's signal: what was answered before a cancellation is still worth locating.
    const blob = await readBlob({ directory: root }, name, MAX_CHANGE_BYTES);
    return blob?.isWhole ? blob.bytes.toString() : null;
  }
}
