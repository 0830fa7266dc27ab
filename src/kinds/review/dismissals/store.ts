import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../../../core/digest';
import { errorMessage, Refusal, usageError } from '../../../core/errors';
import { asObject, parseJson } from '../../../core/json';
import { withLock } from '../../../files/lock';
import { writeOutput } from '../../../files/output-file';
import { resolvePath, stateDir } from '../../../files/paths';
import { readTextFile } from '../../../files/read';
import type { ReadContext } from '../../../files/stream';
import { type Dismissal, dismissalSchema } from './shape';

const fileSchema = z.looseObject({ version: z.literal(1), dismissed: z.array(dismissalSchema) });

type DismissalFile = z.infer<typeof fileSchema>;

const inState = (name: string): string => join(stateDir(), 'dismissals', digest(name).slice(0, 24));

export function parseDismissals(text: string, source: string): DismissalFile {
  if (text.trim() === '') return { version: 1, dismissed: [] };
  const refuse = (cause: string): Refusal =>
    usageError(`${source} ${cause}.`, 'Mend it, or name a file that `cli-agents findings dismiss` wrote.');
  const data = parseJson(text);
  if (data === undefined) throw refuse(/^<{7} /m.test(text) ? 'has an unresolved merge conflict' : 'is not valid JSON');
  const parsed = fileSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  if (Number(asObject(data).version) > 1) throw usageError(`${source} is from a newer version.`, 'Update cli-agents.');
  throw refuse(`has a wrong or missing value at ${parsed.error.issues[0]?.path.join('.') || 'its top'}`);
}

/** The dismissals of one repository: in the user's state, or in the file that they name. */
export class DismissalStore {
  readonly path: string;
  private readonly isBaseline: boolean;

  constructor(repository: string, baseline: string | undefined) {
    if (baseline?.trim() === '') throw usageError('--baseline is empty.', "Give it a file's name.");
    this.isBaseline = baseline !== undefined;
    this.path = baseline === undefined ? `${inState(repository)}.json` : resolvePath(baseline);
  }

  async list(context: ReadContext): Promise<Dismissal[]> {
    if (this.isBaseline && !existsSync(this.path))
      context.warn(`The baseline ${this.path} does not exist, so nothing is dismissed.`);
    return (await this.read(context)).dismissed;
  }

  /** Sorted by place, so that two branches that each dismiss a finding seldom conflict. */
  update(change: (dismissed: Dismissal[]) => Dismissal[], context: ReadContext): Promise<void> {
    return withLock(`${inState(this.path)}.lock`, async () => {
      const saved = await this.read(context);
      const dismissed = change(saved.dismissed).sort((a, b) => (`${a.file} ${a.id}` < `${b.file} ${b.id}` ? -1 : 1));
      await writeOutput(this.path, `${JSON.stringify({ ...saved, dismissed }, null, 2)}\n`);
    }).catch((error: unknown) => {
      if (error instanceof Refusal) throw error;
      throw usageError(`${this.path} cannot be written: ${errorMessage(error)}`, 'Make its folder writable.');
    });
  }

  private async read(context: ReadContext): Promise<DismissalFile> {
    const what = this.isBaseline ? 'The baseline' : 'The list of dismissals';
    const text = existsSync(this.path) ? await readTextFile(this.path, what, context) : '';
    return parseDismissals(text, `${what} ${this.path}`);
  }
}
