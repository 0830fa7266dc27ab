import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod/mini';
import { errorMessage, type Refusal, usageError } from '../core/errors';
import { oneLine } from '../core/text';
import type { Problem } from './check';

/** Where the deepest key of the path that exists begins. */
function findOffset(document: Document, path: PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const place: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(place)) break;
    offset = place.range?.[0] ?? offset;
    node = pair ? pair.value : place;
  }
  return offset;
}

/** The first alias that leads nowhere, which is what `*.min.js` is without quotes. */
function unquotedGlob(document: Document): { text: string; offset: number } | undefined {
  const anchors = new Set<string | undefined>();
  let found: { text: string; offset: number } | undefined;
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, { source, range }) {
      if (!anchors.has(source)) found ??= { text: oneLine(`*${source}`, 100), offset: range?.[0] ?? 0 };
    },
  });
  return found;
}

/** What to do about a key that the mapping at `path` does not have. */
type KeyHint = (key: string, path: PropertyKey[]) => string;

function toProblem(issue: z.core.$ZodIssue, hintFor: KeyHint): Problem {
  const { path } = issue;
  // Of a key's forms, the one that failed further in is the one that was meant.
  const inner =
    issue.code === 'invalid_union'
      ? issue.errors.flat().find((each) => each.path.length > 0 || each.code === 'unrecognized_keys')
      : undefined;
  if (inner && path.at(-1) === 'access') return toProblem({ ...inner, path: [...path, ...inner.path] }, hintFor);
  if (issue.code !== 'unrecognized_keys') {
    return { path, message: `${path.join('.') || 'the file'} ${issue.message}.`, hint: 'Correct that value.' };
  }
  const [key = ''] = issue.keys;
  const message = `unknown key "${oneLine(key, 100)}"${path.length ? ` in ${path.join('.')}` : ''}.`;
  return { path: [...path, key], message, hint: hintFor(key, path) };
}

/** Every refusal begins with `name` and the line. An empty file is an empty mapping. */
export function parseYamlFile<Data>(
  text: string,
  name: string,
  schema: z.ZodMiniType<Data>,
  hintFor: KeyHint,
): { data: Data; refuse(problem: Problem): Refusal } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { lineCounter, merge: true, prettyErrors: false });
  const errorAt = (offset: number, message: string, hint: string): Refusal =>
    usageError(`${name}:${lineCounter.linePos(offset).line}: ${message}`, hint);
  const refuse = (problem: Problem): Refusal =>
    errorAt(findOffset(document, problem.path), problem.message, problem.hint);

  const [syntax] = document.errors;
  const glob = unquotedGlob(document);
  if (glob && !(syntax && syntax.pos[0] < glob.offset))
    throw errorAt(
      glob.offset,
      `YAML reads ${glob.text} as an alias, and no anchor has that name.`,
      `If it is a glob, put it in quotes: '${glob.text}'.`,
    );
  if (syntax) throw errorAt(syntax.pos[0], `${oneLine(syntax.message, 200)}.`, 'Correct the YAML there.');
  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw errorAt(0, errorMessage(error), 'Correct the YAML aliases.');
  }
  const parsed = schema.safeParse(data ?? {});
  if (parsed.success) return { data: parsed.data, refuse };
  const [issue] = parsed.error.issues;
  throw issue ? refuse(toProblem(issue, hintFor)) : parsed.error;
}
