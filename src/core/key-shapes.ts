// Text in the shape of a key, whoever's it is. Its mask names its kind, so that a reviewer can still report it.
import { MASK } from './secrets';

/** After a letter it is part of another word, unless that letter is the `n` of a `\n`. */
const START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;

const SHAPES: [kind: string, pattern: RegExp][] = [
  ['GitHub token', /(?:gh[pousr]_|github_pat_)\w{20,}/],
  ['GitLab token', /gl(?:pat|dt|rt|ptt)-[\w-]{20,}/],
  ['Anthropic key', /sk-ant-[\w-]{20,}/],
  ['API key', /(?:sk-|xai-|pplx-|r8_|sbp_|lin_api_|dckr_pat_|glsa_|ntn_)[\w-]{20,}/],
  ['Stripe key', /(?:[sr]k_(?:live|test)_|whsec_)\w{20,}/],
  ['Slack token', /(?:xox[abeprs]|xapp)-[\w-]{20,}/],
  ['npm token', /npm_[A-Za-z\d]{30,}/],
  ['PyPI token', /pypi-AgE[\w-]{30,}/],
  ['Hugging Face token', /hf_[A-Za-z\d]{30,}/],
  ['Groq key', /gsk_[A-Za-z\d]{30,}/],
  ['SendGrid key', /SG\.[\w-]{16,64}\.[\w-]{16,}/],
  ['Google key', /(?:AIza|GOCSPX-|ya29\.)[\w-]{20,}/],
  ['DigitalOcean token', /do[opr]_v1_[a-f\d]{40,}/],
  ['Shopify token', /shp(?:at|ca|pa|ss)_[a-f\d]{32}/],
  ['Vault token', /hv[sb]\.[\w-]{24,}/],
  ['age key', /AGE-SECRET-KEY-1[A-Z\d]{50,}/],
  ['AWS key id', /(?:AKIA|ASIA)[A-Z\d]{16}\b/],
  ['signed token', /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/],
];

/** These have no mark of their own, so what stands before them has to tell. That is the first group. */
const IN_CONTEXT: [kind: string, pattern: RegExp][] = [
  [
    'AWS secret key',
    /(secret[_-]?(?:access[_-]?)?key\\?["']?\s{0,20}(?:=>?|:=?|,)\s{0,20}\\?["']?)([a-z\d/+]{40})(?![\w/+=])/gi,
  ],
  ['Slack webhook', /(hooks\.slack\.com\/services\/)([\w/]{30,})/g],
  ['Discord webhook', /(discord(?:app)?\.com\/api\/webhooks\/\d{1,25}\/)([\w-]{40,})/g],
  ['Azure key', /((?:Account|SharedAccess)Key=)([A-Za-z\d/+]{40,}={0,2})/g],
  ['npm token', /(_authToken\s?=\s?)([\w-]{20,})/g],
  ['password', /(:\/\/[^\s/:@]{0,100}:)([^\s/@${}<>()[\];'"`\\]{1,200})(?=@[\w[])/g],
];

const ANY_SHAPE = new RegExp(`${START}(?:${SHAPES.map(([, { source }]) => `(${source})`).join('|')})`, 'g');
/** What manuals and tests write in place of a key. */
const PLACEHOLDER = /EXAMPLE(?:KEY)?$|x{8}|X{8}|0{12}|your|\*{3}/;
const USUAL_PASSWORD =
  /^(?:(?:my|your|the|some|test|db)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token)|postgres|mysql|root|admin|guest|user(?:name)?|test|foo|bar|baz|changeme|x-oauth-basic|%\w|\w|\W+)$/i;

/** What follows a port is no password, though an `@` comes later. */
const PORT = /^(?:\d+|%\w+)[?#]/;

const maskFor = (kind: string): string => `[${MASK} ${kind}]`;

export const KIND_MASK = /\[\*{3} [\w ]{1,30}\]/;

/** A prefix can also begin a name, such as sk-fading-circle-large, which has only short or plain words in it. */
const isRandom = (found: string): boolean =>
  /[A-Z\d]/.test(found.slice(4)) && /[a-z\d]{12}|^AIza/i.test(found) && !PLACEHOLDER.test(found);

const BOUNDARY = /-----(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** Not the `n` of a `\n`, or JSON that holds the key would break. */
const ENCODED = /(?<!\\)[A-Za-z\d+/=]{16,}/g;
const LAST_LINE = /(?<![\\A-Za-z\d+/=])[A-Za-z\d+/]{2,15}={1,2}(?=(?:\\[nr]|[\s"'+,])*$)/;
const MAX_KEY_LENGTH = 16_000;

const isKeyLine = (run: string): boolean =>
  /[a-z]/.test(run) && /[A-Z]/.test(run) && (run.length >= 40 || /[\d+/=]/.test(run));

/** `body` lies beside a boundary. Code that only mentions one has no long run of base64 right there. */
function maskBody(body: string, near: string): string {
  if (!near.match(ENCODED)?.some(isKeyLine)) return body;
  const mask = maskFor('private key');
  return body.replace(LAST_LINE, MASK).replace(ENCODED, (run) => (isKeyLine(run) ? mask : run));
}

/** A hunk may show only the start of a key, or only its end. */
function maskPrivateKeys(text: string): string {
  if (!text.includes('PRIVATE KEY')) return text;
  const boundaries = [...text.matchAll(BOUNDARY)];
  let masked = '';
  for (let at = 0; at <= boundaries.length; at++) {
    const [before, after] = [boundaries[at - 1], boundaries[at]];
    let gap = text.slice(before ? before.index + before[0].length : 0, after?.index);
    if (before?.[1] === 'BEGIN')
      gap = maskBody(gap.slice(0, MAX_KEY_LENGTH), gap.slice(0, 300)) + gap.slice(MAX_KEY_LENGTH);
    else if (after?.[1] === 'END')
      gap = gap.slice(0, -MAX_KEY_LENGTH) + maskBody(gap.slice(-MAX_KEY_LENGTH), gap.slice(-200));
    masked += gap + (after?.[0] ?? '');
  }
  return masked;
}

/** The lines stay as many as they were, and JSON stays valid. */
export function maskKeyShapes(given: string): string {
  let text = maskPrivateKeys(given).replace(ANY_SHAPE, (found, ...groups: unknown[]) =>
    isRandom(found) ? maskFor(SHAPES[groups.indexOf(found)]?.[0] ?? 'key') : found,
  );
  for (const [kind, pattern] of IN_CONTEXT)
    text = text.replace(pattern, (found, lead: string, key: string) =>
      (
        kind === 'password'
          ? [USUAL_PASSWORD, PLACEHOLDER, PORT].some((each) => each.test(key))
          : !isRandom(key.replace(/\W/g, ''))
      )
        ? found
        : lead + maskFor(kind),
    );
  return text;
}
