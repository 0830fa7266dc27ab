import type { ErrorCode } from '../core/errors';

/** Waiting does not end these. */
export const OUT_OF_CREDIT =
  /credit balance|(out of|insufficient|no more|purchase more|add|depleted your) (usage )?credits?|credits? (are|is|have been|has been) (depleted|exhausted)|spend(ing)?[ _](cap|limit)|insufficient[ _](quota|balance|funds)|billing[ _](error|hard limit|limit|details)|exceeded your current quota|payment required|(status|error|http):? 402\b/i;

/** What an executable prints when it waits for someone to sign in. */
export const SIGN_IN_QUESTION =
  /opening (the )?(authentication|login|sign-in) page|opening (your )?browser to (log|sign) ?in|(visit|open) (the following|this) (url|link) (to|in your browser)|(enter|paste) (the |your )?(authori[sz]ation |device |one-time )code|paste code here|select (a )?login method|press enter to (log|sign) ?in/i;

const PATTERNS: [ErrorCode, RegExp][] = [
  [
    'session_not_found',
    /no (conversation|rollout|previous sessions?) found|invalid session identifier|session not found/i,
  ],
  ['rate_limit', OUT_OF_CREDIT],
  ['auth', SIGN_IN_QUESTION],
  ['auth', /IneligibleTier|no longer supported for Gemini Code Assist|not eligible for Gemini Code Assist/i],
  [
    'too_large',
    /prompt is too long|context (window|exceeds)|ContextOverflow|context.length|exceeds the maximum (length|number of tokens)|request.too.large|(status|error):? 413\b/i,
  ],
  [
    'auth',
    /(status|error):? 401\b|^401\b|AuthError|unauthori[sz]ed|unauthenticated|not (logged|signed) in|api[ _-]?key (is )?(not valid|invalid|expired)|(invalid|incorrect|missing) (x-)?api[ _-]?key|authentication.(failed|error|required)|(log|sign) ?in again|missing environment variable|token (has )?(expired|been revoked)/i,
  ],
  [
    'rate_limit',
    /(status|error):? 429\b|^429\b|rate.?limit|usage limit|too many requests|quota|resource.(has been )?exhausted|hit your (\w+ )?limit|limit reached/i,
  ],
  [
    'unsupported_version',
    /unknown (option|arguments?|feature flag)|unexpected argument|unrecognized (option|subcommand)/i,
  ],
];

/** Tells the kind of a failure from a vendor's own message. */
export const classify = (message: string): ErrorCode =>
  PATTERNS.find(([, pattern]) => pattern.test(message))?.[0] ?? 'provider_error';
