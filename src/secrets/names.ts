// Which names mark a file as a secret. Templates, certificates and source code are none.

const ENV_FILE = /^(?:\.env(?:rc|[._-].*)?|.+\.env|\.flaskenv|\.dev\.vars(?:\..+)?)$/i;
const KEY_FILE =
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:[._-].*)?$|^ssh_host_\w+_key$|\.(?:p12|pfx|jks|keystore|ppk|kdbx|keytab)$/i;
const SIGN_IN_FILE =
  /^(?:[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf|terraformrc|sentryclirc|vault[._-](?:token|pass\w*)(?:\.txt)?|secrets?)|(?:.+\.)?kubeconfig|master\.key)$/i;
const DATA_FILE =
  /\.tfvars(?:\.json)?$|\.tfstate(?:\.\d+)?(?:\.backup)?$|^\.?(?:secrets|credentials)(?:\.(?:local|dev\w*|stag\w+|prod\w*))?\.(?:json|ya?ml|toml|ini|properties)$|(?:^|[._-])(?:service[._-]?account|adminsdk|client_secret|application_default_credentials|(?:gcp|google)[._-](?:key|credentials)|sa[._-]key)[\w.-]*\.json$/i;
const IN_FOLDER =
  /(?:^|\/)(?:\.aws\/credentials|\.docker\/config\.json|\.kube\/config|\.cargo\/credentials|config\/credentials\/[^/]+\.key)$/;
/** A certificate or a slide show has such a name too, so the text decides. */
const MAY_HOLD_KEY = /\.(?:pem|key|p8|asc|priv)$/i;
const PUBLIC_NAME = /cert|chain|bundle|pub|(?:^|[._-])(?:ca|crl|csr)(?:[._-]|$)/i;

const TEMPLATE = /(?:^|[._-])(?:examples?|samples?|template|tmpl|tpl|dist|defaults|schema)(?:[._-]|$)/i;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|py[iw]?|rb|go|rs|java|kts?|scala|c|cc|cpp|h|hpp|cs|php|pl|pm|lua|swift|dart|exs?|erl|hs|clj|vue|svelte|tf|nix|md|mdx|rst|html|pub|crt|snap)$/i;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const isEnvName = (path: string): boolean => ENV_FILE.test(nameOf(path));

export const isTemplateName = (path: string): boolean => TEMPLATE.test(nameOf(path));

/** Not even through a link with a secret's name, which would otherwise take any code out of a review. */
export const isNoSecret = (path: string): boolean => isTemplateName(path) || SOURCE.test(path);

/** `by-text` holds a secret only if there is a private key in it. The path has forward slashes. */
export function secrecyOfName(path: string): 'secret' | 'by-text' | null {
  const name = nameOf(path);
  if (SOURCE.test(name)) return null;
  // An editor's or a careful user's copy holds the same.
  const original = name.replace(/^#(.+)#$/, '$1').replace(/(?:~|\.(?:bak|old|orig|backup|save|swp)| copy)$/i, '');
  const names = original === name ? [name] : [name, original];
  const fits = (pattern: RegExp): boolean => names.some((each) => pattern.test(each));
  const isKnown = [ENV_FILE, KEY_FILE, SIGN_IN_FILE, DATA_FILE].some(fits) || IN_FOLDER.test(path);
  if (isKnown) return TEMPLATE.test(name) || fits(SOURCE) ? null : 'secret';
  return fits(MAY_HOLD_KEY) ? 'by-text' : null;
}

/** For a file of the second kind. Without its text, the name has to do. */
export function holdsKey(path: string, text: string | undefined): boolean {
  if (text === undefined) return !PUBLIC_NAME.test(nameOf(path));
  if (/-----BEGIN [A-Z\d ]*PRIVATE KEY|AGE-SECRET-KEY-/.test(text)) return true;
  // A bare key is one short word, or a few bytes.
  return /\.key$/i.test(path) && text.length < 4096 && !text.includes('-----BEGIN ') && !/^\S+ \S+ /.test(text);
}
