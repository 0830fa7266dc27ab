import { asObject, asString, isObject, type JsonObject } from '../../../core/json';
import { KIND_MASK } from '../../../core/key-shapes';
import { hasMask } from '../../../core/redactor';
import { normalName, oneLine } from '../../../core/text';
import { asText, normalizeKeys, strictObject } from '../../../structured/fields';
import { type Reading, unreadable } from '../../../structured/read-answer';
import type { Shape } from '../../../structured/shape';
import { PLACEHOLDER } from '../change/inline-data';
import { SEVERITIES } from '../severity';
import type { Finding } from './finding';

/** A finding as one agent gave it, its place unchecked. */
export type Claim = Pick<
  Finding,
  'severity' | 'title' | 'explanation' | 'suggestion' | 'replacement' | 'file' | 'line' | 'endLine' | 'quote'
>;

const STATUSES = ['fixed', 'open', 'unchecked'] as const;

export interface ReviewAnswer {
  summary: string;
  reviewed: boolean;
  claims: Claim[];
  /** What it says of the earlier findings that it was shown. */
  earlier: { id: string; status: (typeof STATUSES)[number]; reason: string; reproduces: boolean }[];
}

const PROPERTIES = {
  summary: { type: 'string' },
  reviewed: { type: 'boolean' },
  findings: {
    type: 'array',
    items: strictObject({
      severity: { type: 'string', enum: SEVERITIES },
      title: { type: 'string' },
      explanation: { type: 'string' },
      suggestion: { type: ['string', 'null'] },
      file: { type: ['string', 'null'] },
      line: { type: ['integer', 'null'] },
      endLine: { type: ['integer', 'null'] },
      quote: { type: ['string', 'null'] },
      replacement: { type: ['string', 'null'] },
    }),
  },
};

const STANDS_IN = new RegExp(`${PLACEHOLDER.source}|${KIND_MASK.source}`);

/** Its indentation counts. Models fill a field that they do not need with "", so that deletes nothing. */
function asCode(value: unknown): string | null {
  const code = asString(value) ?? '';
  // A masked key would be committed as its mask, and inline data as its placeholder.
  if (code.trim() === '' || hasMask(code) || PLACEHOLDER.test(code)) return null;
  return code
    .replace(/^```\w*\n([\s\S]*)\n```\s*$/, '$1')
    .replace(/\r?\n$/, '')
    .toWellFormed();
}

/** From 12, "12", "L12" or "12-14". */
function lineNumbers(value: unknown): number[] {
  const match = /^(?:l|lines? )?(\d{1,9})(?:\s*[-–]\s*l?(\d{1,9}))?$/.exec(
    normalName(JSON.stringify(value ?? '').replaceAll('"', '')),
  );
  return [match?.[1], match?.[2]].map(Number).filter((number) => number > 0);
}

const isDenial = (value: unknown): boolean => /^(false|no|0)$/i.test(String(value).trim());

function readClaim(item: unknown): Claim | string {
  if (!isObject(item)) return 'is not an object';
  const fields = normalizeKeys(item);
  // A gate hangs on the severity, so an unknown one is asked for again, never guessed.
  const severity = SEVERITIES.find((name) => name === normalName(asText(fields.get('severity')) ?? ''));
  if (!severity) return `needs a severity of ${SEVERITIES.join(', ')}`;
  const explanation = asText(fields.get('explanation') ?? fields.get('description')) ?? '';
  const title = asText(fields.get('title')) ?? oneLine(explanation, 100);
  if (!title) return 'needs a title and an explanation';
  const [line = null, rangeEnd] = lineNumbers(fields.get('line') ?? fields.get('startline'));
  const [endLine = rangeEnd] = lineNumbers(fields.get('endline'));
  return {
    severity,
    title,
    explanation,
    suggestion: asText(fields.get('suggestion'))?.split(STANDS_IN).join('…') ?? null,
    file: asText(fields.get('file') ?? fields.get('path')),
    line,
    endLine: line && Math.max(line, endLine ?? line),
    quote: asText(fields.get('quote')),
    replacement: asCode(fields.get('replacement')),
  };
}

/** Not every agent is held to the schema. A missing status, or one in other words, asks for no repair: it only clears nothing. */
function readStatuses(value: unknown): ReviewAnswer['earlier'] {
  const items = Array.isArray(value) ? value : Object.entries(asObject(value)).map(([id, status]) => ({ id, status }));
  return items.map((item) => {
    const fields = normalizeKeys(asObject(item));
    const word = normalName(asText(fields.get('status') ?? fields.get('verdict')) ?? '').replace(/^still /, '');
    return {
      id: normalName(String(fields.get('id'))),
      status: STATUSES.find((name) => name === word) ?? 'unchecked',
      reason: asText(fields.get('reason')) ?? '',
      reproduces: !isDenial(fields.get('reproduces')),
    };
  });
}

const OPENS_WITH_FAILURE =
  /^\W{0,4}(?:(?:I'm sorry|sorry|unfortunately),? (?:but )?)?(?:(?:I|we)(?:'m| am| was| were)? )?(?:could not|couldn't|cannot|can't|unable to|not able to|wasn't able to) (?:review|read|access|see|open) (?:the|this|these) (?:change|diff|patch|code)s?(?:[.,:;]|$| (?:because|since|as|due)\b)/i;
const GOES_ON = /\b(?:but|however|instead|so I|so we|based on|from the)\b/i;

/** Only the plainest admission counts, since a summary may also say what could not be checked beside the change. */
function admitsFailure(summary: string): boolean {
  const [opening] = OPENS_WITH_FAILURE.exec(summary.replaceAll('’', "'")) ?? [];
  return opening !== undefined && !GOES_ON.test(summary.slice(opening.length));
}

/** Lenient about form, but a missing list or one unreadable finding fails the whole answer: neither means "clean". */
function readReview(value: unknown): Reading<ReviewAnswer> {
  const fields = normalizeKeys(isObject(value) ? value : {});
  const list = Array.isArray(value) && value.length ? value : fields.get('findings');
  if (!Array.isArray(list)) return unreadable('it is not an object with a "findings" array');
  const items = list.map(readClaim);
  const problems = items.flatMap((item, index) => (typeof item === 'string' ? `finding ${index + 1} ${item}` : []));
  if (problems.length) return unreadable(...problems);
  const claims = items.filter((item) => typeof item !== 'string');
  const summary = asText(fields.get('summary')) ?? '';
  const reviewed = !isDenial(fields.get('reviewed')) && (claims.length > 0 || !admitsFailure(summary));
  const earlier = readStatuses(fields.get('earlier') ?? fields.get('verdicts'));
  return { ok: true, value: { summary, reviewed, claims, earlier } };
}

/** A finding in JSON, however damaged or escaped, or in prose. */
const SIGN_OF_FINDING =
  /severity[\\"'*`]{0,4}\s?[:>][\s\\"'*`]{0,6}\w|findings[\\"']{0,3}\s?[:>][\s"]{0,9}\[\s{0,40}\{|^[\W\d]{0,8}(?:critical|high|medium|low|P[0-3])[*\s]{0,3}[:\]—]/im;

export const REVIEW_SHAPE: Shape<ReviewAnswer> = {
  schema: strictObject(PROPERTIES),
  reader: readReview,
  // After a rejection, models have sent a placeholder that merely fits.
  doubt: ({ claims }, earlier) =>
    claims.length === 0 && SIGN_OF_FINDING.test(earlier)
      ? 'it lists no findings, after an attempt that had some'
      : null,
  gaveUp: ({ reviewed, summary }) =>
    reviewed
      ? null
      : {
          code: 'empty_answer',
          message: `The reviewer says that it could not review the change. ${oneLine(summary, 300)}`.trim(),
          hint: 'Mend what it names and run it again, or choose another agent.',
        },
};

const withVerdicts = (fields: Record<string, JsonObject>): Shape<ReviewAnswer> => ({
  ...REVIEW_SHAPE,
  schema: strictObject({
    ...PROPERTIES,
    earlier: {
      type: 'array',
      items: strictObject({ id: { type: 'string' }, ...fields, status: { type: 'string', enum: STATUSES } }),
    },
  }),
});

/** For a reviewer that is shown earlier findings. */
export const SECOND_LOOK_SHAPE = withVerdicts({});

/** For one that judges a patch. */
export const PATCH_SHAPE = withVerdicts({ reason: { type: 'string' }, reproduces: { type: ['boolean', 'null'] } });

export const shapeWithVerdicts = ({ trial }: { trial?: unknown }): Shape<ReviewAnswer> =>
  trial ? PATCH_SHAPE : SECOND_LOOK_SHAPE;
