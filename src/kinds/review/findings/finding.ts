import * as z from 'zod/mini';
import { numberOrNull, textOrNull, texts } from '../../../core/shapes';
import { SEVERITIES } from '../severity';

export const VERDICTS = ['confirmed', 'refuted', 'unsure'] as const;

/** One seat's own words for a finding. */
const accountSchema = z.object({
  seat: z.string(),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  explanation: z.string(),
  suggestion: textOrNull,
});

/** All that verifying adds to a finding. */
const verdictFields = {
  verdict: z.optional(z.enum(VERDICTS)),
  /** The verifier's reason for its verdict. */
  reason: z.optional(z.string()),
  /** Absent where no verifier answered. */
  verifiedBy: z.optional(z.string()),
  /** The verifier is one of those who reported it, under whatever name. */
  selfVerified: z.optional(z.boolean()),
  /** The verifier's rating, where it is milder. The gate goes by `severity`. */
  milder: z.optional(z.enum(SEVERITIES)),
  /** The code that a refutation rests on. For a fixed finding, whether a test reproduced it or only a review cleared it. */
  evidence: z.optional(z.union([z.object({ file: z.string(), quote: z.string() }), z.enum(['test', 'review'])])),
};

/** Digests of a finding's code, by which a later review tells whether it has changed. */
export const anchorSchema = z.partial(
  z.object({
    /** Of the quoted lines, and of the line on either side. */
    lines: z.string(),
    above: z.string(),
    below: z.string(),
    /** How often such lines stand in the file: never, for a fault in removed code. */
    copies: z.number(),
    /** Of the whole file, for a finding that is not located. */
    file: z.string(),
  }),
);

/** The optional fields are missing from the runs of earlier releases. */
export const findingSchema = z.object({
  /** The same for the same answer on the same code, wherever its lines move. */
  id: z.optional(z.string()),
  /** Its place in this review, from 1 and worst first. */
  number: z.optional(z.number()),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  explanation: z.string(),
  suggestion: textOrNull,
  /** The new text of the lines from `line` to `endLine`. */
  replacement: z.optional(textOrNull),
  file: textOrNull,
  line: numberOrNull,
  endLine: numberOrNull,
  quote: textOrNull,
  /** The file, the line and the quote were all found in the reviewed version, or in what the change removes. */
  located: z.boolean(),
  /** How often the quote stands in the file above this place, unless never. */
  occurrence: z.optional(z.number()),
  anchor: z.optional(anchorSchema),
  seats: texts,
  /** The one whose words the finding has comes first. */
  accounts: z.optional(z.array(accountSchema)),
  /** `open` if the review that this one continues had it too. */
  state: z.optional(z.enum(['new', 'open'])),
  /** Its file is one that was left out, so it does not count for the gate. */
  excluded: z.optional(z.boolean()),
  dismissed: z.optional(z.boolean()),
  ...verdictFields,
});

export type Finding = z.infer<typeof findingSchema>;
export type Anchor = z.infer<typeof anchorSchema>;
export type Account = z.infer<typeof accountSchema>;

export function withoutVerdict(finding: Finding): Finding {
  const { verdict, reason, verifiedBy, selfVerified, milder, evidence, ...unverified } = finding;
  return unverified;
}

export const isSelfVerified = ({ selfVerified, verifiedBy, seats }: Finding): boolean =>
  verifiedBy !== undefined && (selfVerified === true || seats.includes(verifiedBy));

/** Whether a finding still asks for someone's attention. */
export const stands = ({ verdict, dismissed }: Finding): boolean => verdict !== 'refuted' && !dismissed;

export const quotedEvidence = ({ evidence }: Finding): { file: string; quote: string } | undefined =>
  typeof evidence === 'object' ? evidence : undefined;
