import type { Changes } from './shapes';

/** What a patch says of one file. A mode is absent where the patch names none. */
export interface Section {
  file: Changes['files'][number];
  /** The id of the starting content, perhaps shortened. Absent if there is none, or if it stays as it is. */
  oldId?: string;
  oldMode?: number;
  newMode?: number;
  isDeleted: boolean;
  /** Its part of the patch. */
  text: string;
  /** The change of content alone, as a patch of a plain file with that name. Empty if there is none. */
  patchFor(name: string): string;
}

const BODY = /\n(?=@@ |GIT binary patch\n)/;
const headOf = (text: string): string => text.split(BODY, 1)[0] ?? '';
const titleOf = (text: string): string => text.slice(0, text.indexOf('\n'));

function modeIn(head: string, label: string): number | undefined {
  const mode = new RegExp(`\\n(?:${label}|index \\S+) (\\d{6})`).exec(head)?.[1];
  return mode === undefined ? undefined : Number.parseInt(mode, 8);
}

/** Texts are Latin-1, which keeps every byte. */
export function sectionsOf({ base64, files }: Changes): Section[] {
  const texts = Buffer.from(base64, 'base64')
    .toString('latin1')
    .split(/(?<=\n)(?=diff --git )/);
  let next = 0;
  return files.map((file) => {
    const first = texts[next++] ?? '';
    // A file that becomes a link is deleted in one section and made in the next.
    const last = titleOf(texts[next] ?? '') === titleOf(first) ? (texts[next++] ?? '') : first;
    const [oldHead, head] = [headOf(first), headOf(last)];
    const body = last.slice(head.length + 1);
    const isMade = head.includes('\nnew file mode ');
    const isDeleted = head.includes('\ndeleted file mode ');
    return {
      file,
      oldId: file.isNew ? undefined : /\nindex (\w+)/.exec(oldHead)?.[1],
      oldMode: modeIn(oldHead, 'old mode|deleted file mode'),
      newMode: modeIn(head, 'new mode|new file mode'),
      isDeleted,
      text: last === first ? first : first + last,
      patchFor(name) {
        if (isDeleted || (body === '' && !isMade)) return '';
        const ids = /\n(index \S+)/.exec(head)?.[1];
        const names = body.startsWith('@@') ? `--- ${isMade ? '/dev/null' : `a/${name}`}\n+++ b/${name}\n` : '';
        return `diff --git a/${name} b/${name}\n${isMade ? 'new file mode 100644\n' : ''}${ids}\n${names}${body}`;
      },
    };
  });
}

export type Part = Pick<Section, 'file' | 'text'>;

/** A part of a patch. It is for applying, so its lines are not counted anew. */
export function changesOf(changes: Changes, kept: Part[]): Changes {
  const base64 = Buffer.from(kept.map(({ text }) => text).join(''), 'latin1').toString('base64');
  return { ...changes, base64, files: kept.map(({ file }) => file) };
}

/** The section of an edited text file, made to give another text in place of its own. */
export function rewritten(section: Section, old: string, text: string): Part {
  const side = (sign: string, content: string): { range: string; body: string } => {
    const lines = content.match(/[^\n]*\n|[^\n]+/g) ?? [];
    const end = /[^\n]$/.test(content) ? '\n\\ No newline at end of file\n' : '';
    return {
      range: `${sign}${Math.min(1, lines.length)},${lines.length}`,
      body: lines.map((line) => sign + line).join('') + end,
    };
  };
  const [from, to] = [side('-', old), side('+', text)];
  return {
    file: section.file,
    text: `${headOf(section.text)}\n@@ ${from.range} ${to.range} @@\n${from.body}${to.body}`,
  };
}
