const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|AUTH|HEADERS|COOKIE/i;
const URL_CREDENTIALS = /(?<=:\/\/)[^\s/@]+(?=@)|(?<=[?&](?:api[_-]?)?(?:key|token)=)[^\s&]+/gi;
/** Shorter values are settings such as `1`, and masking them would garble the text around them. */
const MIN_SECRET_LENGTH = 12;
const MASK = '***';

/** Git's numbered variables hold a setting's name under `KEY`. */
const isSecretName = (name: string): boolean => SECRET_NAME.test(name) && !name.startsWith('GIT_CONFIG_KEY_');

export const maskVariable = (name: string, value: string): string =>
  value !== '' && isSecretName(name) ? MASK : value.replace(URL_CREDENTIALS, MASK);

/** For a vendor's messages, which can repeat the key that was rejected. */
export function maskSecrets(text: string, env: NodeJS.ProcessEnv): string {
  const secrets = Object.entries(env).flatMap(([name, value = '']) =>
    value.length >= MIN_SECRET_LENGTH && isSecretName(name) ? value : [],
  );
  return secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text).replace(URL_CREDENTIALS, MASK);
}
