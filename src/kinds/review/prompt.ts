import authorWording from '../../../systemprompts/review/author.txt';
import dismissedWording from '../../../systemprompts/review/dismissed.txt';
import focusWording from '../../../systemprompts/review/focus.txt';
import notationWording from '../../../systemprompts/review/notation.txt';
import partWording from '../../../systemprompts/review/part.txt';
import patchWording from '../../../systemprompts/review/patch.txt';
import pieceWording from '../../../systemprompts/review/piece.txt';
import planWording from '../../../systemprompts/review/plan.txt';
import reminderWording from '../../../systemprompts/review/reminder.txt';
import requestWording from '../../../systemprompts/review/request.txt';
import reviewWording from '../../../systemprompts/review/review.txt';
import rulesWording from '../../../systemprompts/review/rules.txt';
import staleWording from '../../../systemprompts/review/stale-files.txt';
import taskWording from '../../../systemprompts/review/task.txt';
import fileTools from '../../../systemprompts/review/tools/files.txt';
import gitTools from '../../../systemprompts/review/tools/files-and-git.txt';
import shellTools from '../../../systemprompts/review/tools/shell.txt';
import unknownTools from '../../../systemprompts/review/tools/unknown.txt';
import wholeWording from '../../../systemprompts/review/whole.txt';
import { findManifest } from '../../agents/index';
import { SEVERITY_SCALE } from '../../config/roles';
import type { Seat } from '../../core/agent';
import { fence, type Quotation } from '../../core/fence';
import { fill, paragraphs, quotedPath } from '../../core/text';
import { rulesFor } from './change/background';
import type { Piece } from './change/pieces';
import type { Checkout } from './checkout';
import { dismissedIn } from './dismissals/prompt';
import type { Part, ReviewSpec } from './saved';
import { secondLookSection } from './second-look/prompt';

const MAX_OTHER_FILES = 100;
/** After this much, the task is far enough behind to be worth its few words again. */
const LONG_CHANGE_LENGTH = 8000;

type Place = Pick<Checkout, 'root' | 'stale'>;

/** Keeps a reviewer from reporting that a lockfile, or a file in another part, was forgotten. */
export function otherFiles({ snapshots, skipped, unreviewable, earlier }: ReviewSpec, part: Part): string {
  const known = new Set([...part.files, ...(earlier?.unchanged ?? [])]);
  const all = [...snapshots.map(({ path }) => path), ...[...skipped, ...unreviewable].map(({ file }) => file)];
  const others = [...new Set(all)].filter((path) => !known.has(path));
  const rest = others.length > MAX_OTHER_FILES ? [`and ${others.length - MAX_OTHER_FILES} more`] : [];
  return [...others.slice(0, MAX_OTHER_FILES).map(quotedPath), ...rest].join('\n');
}

export const staleNote = ({ stale }: Place): string | false => stale && staleWording.trim();

export const notationNote = ({ root }: Place): string => fill(notationWording, { root });

const TOOLS = { files: fileTools, 'files-and-git': gitTools, shell: shellTools, unknown: unknownTools };

/** A server's instructions already say that it cannot see the project. */
export function toolsNote({ agent }: Seat): string | false {
  const { remote, readsWith = 'unknown' } = findManifest(agent);
  return !remote && TOOLS[readsWith].trim();
}

export const authorsClaims = ({ intent, messages = [] }: ReviewSpec): Quotation => ({
  label: "the author's claims",
  text: paragraphs(intent, ...messages),
});

export const usersRequest = ({ request = [] }: ReviewSpec): Quotation[] =>
  request.map((text, index) => ({ label: index === 0 ? "the user's request" : "the user's later message", text }));

export function rulesSection(spec: ReviewSpec, paths: string[]): string | false {
  const rules = rulesFor(spec.rules ?? [], paths);
  if (rules.length === 0) return false;
  const { tag, text } = fence(
    rules.map((rule) => ({ label: `the rules in ${JSON.stringify(rule.path)}`, text: rule.text })),
  );
  return fill(rulesWording, { tag, rules: text });
}

export function promptFor(spec: ReviewSpec, part: Piece, number: number, seat: Seat, place: Place): string {
  const claims = authorsClaims(spec);
  const isPlan = spec.asked?.plan !== undefined;
  // The built-in reviewer roles say what to look for and how to rate it. They are the ones that hold the scale.
  const roleHasTask = seat.agent.role?.includes(SEVERITY_SCALE);
  const secondLook = secondLookSection(spec, part, seat);
  const dismissed = dismissedIn(spec, part, seat);
  const material = [
    ...usersRequest(spec),
    claims,
    { label: 'files that also changed and are not yours to review', text: otherFiles(spec, part) },
    { label: 'the findings that were dismissed', text: dismissed },
    secondLook.quotation,
    ...(spec.trial?.exhibits ?? []),
    { label: isPlan ? 'the plan' : 'the change', text: part.text },
  ];
  const { tag, text } = fence(material.filter((quotation) => quotation.text !== ''));
  return paragraphs(
    fill(isPlan ? planWording : reviewWording, {
      root: place.root,
      description: spec.trial ? 'a patch' : spec.description,
      task: roleHasTask ? '' : ` ${taskWording.trim()}`,
      notation: notationNote(place),
      tag,
    }),
    spec.asked?.whole && wholeWording.trim(),
    !roleHasTask && SEVERITY_SCALE,
    toolsNote(seat),
    staleNote(place),
    rulesSection(spec, part.files),
    spec.request && requestWording.trim(),
    claims.text && authorWording.trim(),
    dismissed && dismissedWording.trim(),
    secondLook.wording,
    spec.trial && patchWording.trim(),
    part.path ? pieceWording.trim() : spec.parts.length > 1 && fill(partWording, { number, total: spec.parts.length }),
    spec.focus.trim() && fill(focusWording, { focus: spec.focus.trim() }),
    text,
    !isPlan && part.text.length > LONG_CHANGE_LENGTH && reminderWording.trim(),
  );
}
