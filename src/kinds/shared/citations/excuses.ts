// Why a citation that leads nowhere may be no mistake. A false alarm would turn a council against a seat that is right.
import { posix } from 'node:path';
import { withoutFraming } from '../material';
import { type Mention, pathsIn } from './scan';

/** With any other ending, a name that fits no file is more likely a host, an image's tag or a field. */
const SOURCE_FILE =
  /[^/.]\.(?:[cm]?[jt]sx?|py[ix]?|rb|erb|rake|go|rs|java|kts?|scala|swift|[ch](?:pp|xx)?|cc|hh|cs|fs|php|exs?|erl|hs|ml|clj|dart|lua|pl|pm|zig|sh|bash|ps1|sql|vue|svelte|astro|s?css|less|html?|xml|jsonc?|ya?ml|toml|ini|cfg|conf|tf|hcl|proto|graphql|prisma|gradle|cmake|mk|mdx?|rst|txt)$/;
const PRODUCT = /^(?:node|next|nuxt|vue|react|express|nest|three|angular|ember|d3|chart)\.js$/i;
const HOST = /^(?:[\w-]+\.)+(?:com|org|net|io|dev|in|co)\//;
const COUNTRY = /^[\w.-]+\.(?:rs|sh|py|pl|pm|md|cc|ml|tf|mk)$/;
const PORTS = new Set([80, 443, 3000, 5432, 6379, 8000, 8080, 8443]);
const NOT_CHECKED_IN = /(?:^|\/)(?:node_modules|site-packages|vendor|gems|dist|build|target|path\/to)\/|@\d|^[$%~@]/;
const STACK_FRAME = /^[\s>]*(?:at |from |File "|#\d+ )/;
const EXAMPLE = /\b(?:e\.g\.|for example|such as|like|say),? [("']?$/i;
const DISOWNED =
  /^[^.;`]{0,40}\b(?:(?:does|do) ?n[o'’]t exist|no such (?:file|line)|(?:past|beyond) the end|failed the check)/i;

const PROPOSES =
  /(?:\b(?:create|creating|add|adding|introduce|introducing|write)(?: (?:an?|the))?(?: (?:\w+ )?(?:file|module|script|migration))?|\bcreat(?:e|ing) (?:[\w-]+ ){1,4}(?:in|at|as)|\b(?:an?|one) (?:new|separate) (?:[\w-]+,? ){0,3}?[\w-]+|\bnew(?: (?:file|module))?|\bproposed|\b(?:move|extract|split|rename) [^\n]{1,60} (?:in)?to|--- \/dev\/null\n\+\+\+)(?:,? (?:called|named|at|in|as))?[:,*]{0,3} [`*"'([]{0,3}$/i;
const IS_NEW =
  /^[:\d`*-]{0,16} (?:\((?:an? )?(?:new|proposed|to be created)\b|(?:would|will|should) be (?:a new|created))/i;

const nameOf = (path: string): string => posix.basename(path.replaceAll('\\', '/'));

export const isDisowned = ({ after }: Mention): boolean => DISOWNED.test(after);

/** New code may go just after a file's last line. */
export const isInsertion = ({ before }: Mention): boolean => /\b(?:add|append|insert)\b[^.]*$/i.test(before);

/** The names of the files that the answer proposes, or that the user's own log, diff or plan speaks of. */
export function namesFromElsewhere(answer: string, asked: string[]): Set<string> {
  const names = new Set<string>();
  for (const { path, before, after } of pathsIn(answer))
    if (PROPOSES.test(before) || IS_NEW.test(after)) names.add(nameOf(path));
  for (const { words, material } of asked.map(withoutFraming)) {
    for (const { path, before, after } of pathsIn(words))
      if (/^(?::\d|", line \d)/.test(after) || /\+\+\+ $/.test(before) || PROPOSES.test(before))
        names.add(nameOf(path));
    // What `--from` hands on is another model's text, and vouches for nothing.
    for (const { label, text } of material)
      if (!label.startsWith('its ')) for (const { path } of pathsIn(text)) names.add(nameOf(path));
  }
  return names;
}

/** Whether it says that the project has such a file. `path` has forward slashes. */
export function claimsFile(mention: Mention, path: string, startsInProject: boolean): boolean {
  const { before, line, inBlock } = mention;
  if (!SOURCE_FILE.test(path) || PRODUCT.test(path) || HOST.test(path) || NOT_CHECKED_IN.test(path)) return false;
  if (COUNTRY.test(path) && PORTS.has(line)) return false;
  // Output and examples are full of other projects' files.
  return startsInProject || !(inBlock || STACK_FRAME.test(before) || EXAMPLE.test(before));
}
