// Some agents put their model's failure where its words would be, and end the turn as usual.
import { classify } from '../classify';
import type { Ending } from '../transport';

const LONGEST_REPORT = 4000;

/** Goose ends a report with one of these, even after words of the model's. */
const GOOSE_REPORT =
  /Ran into this error(?: trying to compact)?: (?:(?!Ran into this error)[\s\S])*\n\nPlease (?:retry if you think this is a transient or recoverable error|try again or create a new session)\.?$/;

/** Openings that only a program writes. */
const REPORTS = [
  /^Ran into this error: /,
  /^API (?:call|request) failed(?: after \d+ (?:retries|attempts))?: /i,
  /^I apologize, but I encountered (?:an error|repeated errors)[^:\n]{0,60}: /,
  /^(?:\[?API Error|(?:LLM|Model|Provider) (?:request |call )?(?:error|failed)|Agent execution error): /i,
  /^(?:Error: )?(?:HTTP|Error code:|status(?: code)?:?) [45]\d\d(?::| -) /i,
  /^(?:Error: )?[45]\d\d:? \{/,
  /^(?:\w+\.)?(?:Authentication|RateLimit|APIConnection|APIStatus|APITimeout|BadRequest|InternalServer)Error: /,
  /^API key not valid\. Please pass a valid API key/,
  /^This model is currently experiencing high demand\./,
  /^\{\s*(?:"type":\s*"error",\s*)?"error":\s*\{[^}]*"(?:code|type)":\s*(?:[45]\d\d\b|"\w+_error")/,
];

/** What an answer goes on to say, after it has quoted an error. */
const EXPLANATION =
  /\b(?:means|(?:is|was) (?:caused|thrown|raised|returned|what)|(?:happens|occurs) (?:when|because|if)|comes from|the (?:fix|cause) is|to fix)\b|\b[\w-]+\.[a-z]{1,4}:\d{1,3}\b/i;

function isOnlyReport(text: string): boolean {
  if (text.length > LONGEST_REPORT || /\n\s*\n/.test(text) || EXPLANATION.test(text)) return false;
  return REPORTS.some((report) => report.test(text)) || (/^Error: /.test(text) && isAboutAccount(text));
}

/** A bare "Error:" may as well be a finding, so it must speak of a model's service. */
const isAboutAccount = (text: string): boolean =>
  !text.includes('`') &&
  /\b(?:API|model|provider|LLM|quota|credits?|rate limit|[45]\d\d)\b/i.test(text) &&
  (classify(text) !== 'provider_error' || /\b(?:failed|overloaded|unavailable|timed out)\b/i.test(text));

/** The failure that a turn's last message reports, if that is all that it does. */
export function reportedFailure(lastMessage: string): Ending | undefined {
  const text = lastMessage.trim();
  const message = GOOSE_REPORT.exec(text.slice(-LONGEST_REPORT))?.[0] ?? (isOnlyReport(text) ? text : undefined);
  return message === undefined ? undefined : { ok: false, code: classify(message.replace(/^HTTP /, '')), message };
}
