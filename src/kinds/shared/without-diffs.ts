import { stripVTControlCharacters } from 'node:util';

const START = /^(?:diff (?:--git|--cc|--combined|-[a-zA-Z]+) \S|@@+ -\d[\d,]* .*@@)/;
const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const PART =
  /^(?:[ +\\-]|index \w|(?:old|new|deleted|new file|deleted file) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files |Only in )/;
const BINARY_PART = /^(?:(?:literal|delta) \d+|[a-zA-Z][!-~]{5,}|)$/;

/** The words around the diffs in a prompt. A diff that is piped in alone is the prompt, and no attachment. */
export function withoutDiffs(prompt: string): { words: string; hasDiff: boolean } {
  const lines = stripVTControlCharacters(prompt).split(/\r?\n/);
  const kept: string[] = [];
  let within: 'words' | 'diff' | 'binary' = 'words';
  // What the hunk has yet to show of each version, since an editor may have trimmed its blank lines.
  let [before, after] = [0, 0];
  for (const [index, line] of lines.entries()) {
    if (START.test(line) || (line.startsWith('--- ') && lines[index + 1]?.startsWith('+++ '))) {
      const hunk = HUNK.exec(line);
      [before, after] = hunk ? [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)] : [0, 0];
      within = 'diff';
    } else if (within === 'diff' && line === 'GIT binary patch') within = 'binary';
    else if (within === 'diff' && (PART.test(line) || (Math.max(before, after) > 0 && !line.startsWith('```')))) {
      if (!/^[+\\]/.test(line)) before--;
      if (!/^[-\\]/.test(line)) after--;
    } else if (within !== 'binary' || !BINARY_PART.test(line)) {
      within = 'words';
      kept.push(line);
    }
  }
  const hasDiff = kept.length < lines.length;
  return { words: (hasDiff ? kept.join('\n') : prompt).trim(), hasDiff };
}
