import { asObject, asString } from '../../core/json';
import { oneLine } from '../../core/text';

const TELLING_FIELDS = ['command', 'file_path', 'pattern', 'query', 'url', 'path', 'dir_path', 'description'];

/** The one argument that says most about a tool call. */
export function toolDetail(input: unknown): string {
  const fields = asObject(input);
  for (const field of TELLING_FIELDS) {
    const value = asString(fields[field]);
    if (value) return oneLine(value, 200);
  }
  return '';
}

/** Remembers each tool call until its result comes, which names it only by id. */
export class ToolCalls {
  private readonly open = new Map<unknown, string>();

  begin(id: unknown, name: string, input: unknown): { name: string; detail: string } {
    const detail = toolDetail(input);
    this.open.set(id, `${name} ${detail}`);
    return { name, detail };
  }

  end(id: unknown): string | undefined {
    const call = this.open.get(id);
    this.open.delete(id);
    return call;
  }
}
