// The judge's two questions: whether a case is a real bug, and which findings report it.
import matchWording from '../../../systemprompts/eval/match.txt';
import materialWording from '../../../systemprompts/eval/material.txt';
import screenWording from '../../../systemprompts/eval/screen.txt';
import { cutToBytes } from '../../core/bounded';
import { fence, type Quotation } from '../../core/fence';
import { asObject } from '../../core/json';
import { fill, normalName, paragraphs } from '../../core/text';
import { asText, normalizeKeys, strictObject } from '../../structured/fields';
import { type Reading, unreadable } from '../../structured/read-answer';
import type { Shape } from '../../structured/shape';
import type { Finding } from '../review/api';
import { findingLine, notationNote } from '../review/api';
import type { ReviewSpec } from '../review/saved';
import type { PreparedBug, PreparedCase } from './saved';

const MAX_COMMIT_BYTES = 120_000;
const MAX_FIX_BYTES = 40_000;

export interface Screening {
  real: boolean;
  reason: string;
}

export interface Matching {
  matches: string[];
  reason: string;
}

const pathsOf = ({ parts }: ReviewSpec): string[] => parts.flatMap(({ files }) => files);

/** If it has to be cut, the files that the other commit touches too are kept. */
function changeText({ parts }: ReviewSpec, other: ReviewSpec, maxBytes: number): string {
  const whole = parts.map(({ text }) => text).join('');
  if (Buffer.byteLength(whole) <= maxBytes) return whole;
  const paths = pathsOf(other);
  const isShared = (file: string): number => Number(paths.some((path) => file.startsWith(`File: ${path}`)));
  const files = whole.split(/(?<=\n)(?=File: )/).sort((a, b) => isShared(b) - isShared(a));
  return cutToBytes(files.join(''), maxBytes);
}

function fixQuotations({ review }: PreparedCase, { summary, change }: PreparedBug): Quotation[] {
  const message = paragraphs(...(change.messages ?? []));
  return [
    { label: "the fix's message", text: message },
    { label: 'the bug, in short', text: message.startsWith(summary) ? '' : summary },
    { label: 'the fix', text: changeText(change, review, MAX_FIX_BYTES) },
  ];
}

function promptWith(wording: string, { review }: PreparedCase, material: Quotation[]): string {
  const { tag, text } = fence(material.filter((quotation) => quotation.text !== ''));
  const notation = notationNote({ root: review.root, stale: true });
  return paragraphs(wording.trim(), fill(materialWording, { tag, notation }), text);
}

export const screenPrompt = (each: PreparedCase, bug: PreparedBug): string =>
  promptWith(screenWording, each, [
    { label: "the commit's message", text: paragraphs(...(each.review.messages ?? [])) },
    { label: 'the commit', text: changeText(each.review, bug.change, MAX_COMMIT_BYTES) },
    ...fixQuotations(each, bug),
  ]);

/** The ids are digests, so their order tells nothing of the seats. */
export function matchPrompt(each: PreparedCase, bug: PreparedBug, findings: Finding[]): string {
  const lines = findings.map(findingLine).sort();
  return promptWith(matchWording, each, [
    ...fixQuotations(each, bug),
    { label: 'the findings', text: lines.join('\n') },
  ]);
}

const TRUTHS = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

function readScreening(value: unknown): Reading<Screening> {
  const fields = normalizeKeys(asObject(value));
  const real = TRUTHS.get(normalName(String(fields.get('real'))));
  if (real === undefined) return unreadable('it is not an object whose "real" is true or false');
  return { ok: true, value: { real, reason: asText(fields.get('reason')) ?? '' } };
}

export const SCREEN_SHAPE: Shape<Screening> = {
  schema: strictObject({ real: { type: 'boolean' }, reason: { type: 'string' } }),
  reader: readScreening,
};

/** An id that is not known is sent back, since passing it over would turn a hit into a miss. */
export const matchShape = (findings: Finding[]): Shape<Matching> => ({
  schema: strictObject({ matches: { type: 'array', items: { type: 'string' } }, reason: { type: 'string' } }),
  reader(value) {
    const fields = normalizeKeys(asObject(value));
    const list = fields.get('matches');
    if (!Array.isArray(list)) return unreadable('it is not an object with a "matches" array');
    const matches = [...new Set(list.map((item) => normalName(String(asObject(item).id ?? item)).replace(/^#/, '')))];
    const unknown = matches.filter((id) => !findings.some((finding) => finding.id === id));
    if (unknown.length > 0) return unreadable(...unknown.map((id) => `no finding has the id ${JSON.stringify(id)}`));
    return { ok: true, value: { matches, reason: asText(fields.get('reason')) ?? '' } };
  },
});
