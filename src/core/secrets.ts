// What counts as a secret. Masking and withholding are uses of this one scale.

export const MASK = '***';

export const URL_CREDENTIALS = /(?<=:\/\/)[^\s/@]+(?=@)|(?<=[?&](?:api[_-]?)?(?:key|token)=)[^\s&]+/gi;

const HINTS_AT_KEY = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|AUTH|HEADERS|COOKIE/i;
const KEY_NAME = new RegExp(
  [
    '(^|_)(AUTH|AUTHORIZATION|COOKIE|CREDENTIALS?|DSN|JWT|PASS|PASSWD|PAT|WEBHOOK|SECRETS?|KEYS?|TOKEN)(_|$)',
    '(APIKEY|PASSWORD|PASSPHRASE|SECRET|TOKEN|_PWD|_CONNECTION_STRING)$',
    '^(BW|OP|FASTLANE|TELEGRAM)_SESSION(_|$)|^SSHPASS$',
  ].join('|'),
  'i',
);
/** It says where or how a key is used. */
const ABOUT_A_KEY =
  /_(URL|URI|ENDPOINT|HOST|DOMAIN|ISSUER|AUDIENCE|FILE|PATH|DIR|SOCK|NAME|TYPE|METHOD|MODE|PROVIDER|SCOPES?|PREFIX|ALGORITHM)$/i;
/** It says how a key is used, or whose it is. */
export const SETTING_NAME =
  /_(EXPIR\w*|TTL|TIMEOUT|LIFETIME|AGE|ENABLED|USER|USERNAME|EMAIL|PORT|REGION|HEADER|LENGTH|SIZE|VERSION|LIMIT|DRIVER)$|(^|_)(PUBLIC|PUBLISHABLE)_/i;
const ADDRESS_IS_KEY = /WEBHOOK|DSN|SECRET_UR[LI]$/i;
/** A key in the sense of a database, a cache or a queue. */
const DATA_KEY =
  /(^|_)(PARTITION|SORT|RANGE|HASH|PRIMARY|FOREIGN|SHARD|ROW|INDEX|CACHE|ROUTING|OBJECT|PROJECT)_KEYS?$/i;
const HOME_OR_SYSTEM_PATH = /^\/(?:[a-z]+|Users)\//;

export const hasUrlCredentials = (value: string): boolean => value.search(URL_CREDENTIALS) >= 0;

const looksGenerated = (value: string): boolean =>
  /[\n{]/.test(value) || value.split(/[^a-z\d+]/i).some((run) => run.length >= (/\d/.test(run) ? 20 : 32));

/** The value has to agree with the name: Azure's `PRIMARY_KEY` is a password, and a `KEY_FILE` may hold the key itself. */
function isSetting(name: string, value: string): boolean {
  if (HOME_OR_SYSTEM_PATH.test(value)) return true;
  if (hasUrlCredentials(value) || looksGenerated(value)) return false;
  if (DATA_KEY.test(name)) return value.replace(/\D/g, '').length <= 4;
  return ABOUT_A_KEY.test(name) && !ADDRESS_IS_KEY.test(name);
}

/** Each level gets the treatment of those below it too. */
export const SECRECY = {
  none: 0,
  /** Masked in a program's messages and in `--info`, where a needless mask costs little. */
  suspect: 1,
  /** Kept out of the sandbox. */
  withheld: 2,
  /** Masked everywhere, answers included. */
  secret: 3,
} as const;

export function secrecyOf(name: string, value: string): number {
  // Git's numbered variables hold a setting's name under `KEY`.
  if (name.startsWith('GIT_CONFIG_KEY_')) return SECRECY.none;
  if (KEY_NAME.test(name)) return isSetting(name, value) ? SECRECY.withheld : SECRECY.secret;
  return HINTS_AT_KEY.test(name) ? SECRECY.suspect : SECRECY.none;
}

export const isWithheld = (name: string, value: string): boolean =>
  secrecyOf(name, value) >= SECRECY.withheld || (name !== 'GIT_CONFIG_PARAMETERS' && hasUrlCredentials(value));
