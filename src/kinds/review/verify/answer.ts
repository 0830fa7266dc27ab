import { asObject } from '../../../core/json';
import { normalName } from '../../../core/text';
import { asText, normalizeKeys, strictObject } from '../../../structured/fields';
import type { Reading } from '../../../structured/read-answer';
import { unreadable } from '../../../structured/read-answer';
import type { Shape } from '../../../structured/shape';
import { VERDICTS } from '../findings/finding';
import { SEVERITIES, type Severity } from '../severity';

export interface Ruling {
  id: string;
  verdict: (typeof VERDICTS)[number];
  reason: string;
  severity: Severity | null;
  file: string | null;
  quote: string | null;
}

const SCHEMA = strictObject({
  verdicts: {
    type: 'array',
    items: strictObject({
      id: { type: 'string' },
      verdict: { type: 'string', enum: VERDICTS },
      reason: { type: 'string' },
      severity: { type: ['string', 'null'], enum: [...SEVERITIES, null] },
      file: { type: ['string', 'null'] },
      quote: { type: ['string', 'null'] },
    }),
  },
});

function readRuling(item: unknown): Ruling | string {
  const fields = normalizeKeys(asObject(item));
  const id = asText(String(fields.get('id') ?? ''));
  const verdict = VERDICTS.find((name) => name === normalName(asText(fields.get('verdict')) ?? ''));
  if (!id || !verdict) return `needs an id, and a verdict of ${VERDICTS.join(', ')}`;
  const [reason, file, quote] = ['reason', 'file', 'quote'].map((name) => asText(fields.get(name)));
  const severity = SEVERITIES.find((name) => name === normalName(asText(fields.get('severity')) ?? '')) ?? null;
  return { id: normalName(id), verdict, reason: reason ?? '', severity, file: file ?? null, quote: quote ?? null };
}

function readRulings(value: unknown): Reading<Ruling[]> {
  const list = Array.isArray(value) && value.length ? value : normalizeKeys(asObject(value)).get('verdicts');
  if (!Array.isArray(list)) return unreadable('it is not an object with a "verdicts" array');
  const items = list.map(readRuling);
  const problems = items.flatMap((item, index) => (typeof item === 'string' ? `verdict ${index + 1} ${item}` : []));
  return problems.length
    ? unreadable(...problems)
    : { ok: true, value: items.filter((item) => typeof item !== 'string') };
}

export const VERDICTS_SHAPE: Shape<Ruling[]> = { schema: SCHEMA, reader: readRulings };
