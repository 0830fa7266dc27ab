// Where the usual tools keep their credentials.

import { join, resolve } from 'node:path';
import type { Cloud, Place, SandboxNeeds } from '../core/agent';
import { isWithheld } from '../core/secrets';
import { homeFolder, isAtOrInside, realPathIfThere, walkTree } from '../files/folders';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Below the home folder. */
const STORES = words(`.ssh .gnupg .kube .docker .netrc .git-credentials .git-credential-cache .cache/git/credential
  .npmrc .yarnrc .yarnrc.yml .bunfig.toml .pypirc .pip .cargo/credentials .cargo/credentials.toml .gem/credentials
  .bundle/config .m2/settings.xml .gradle/gradle.properties .nuget/NuGet .composer/auth.json .condarc .oci .pulumi
  .terraformrc .terraform.d .vault-token .pgpass .my.cnf .s3cfg .boto .password-store .local/share/keyrings
  .cache/huggingface/token .cache/huggingface/stored_tokens .env .bash_history .zsh_history`);

/** Below the folder for configuration. */
const CONFIGURED = words(
  'gh hub glab-cli git/credentials containers helm pip pypoetry pnpm/rc composer/auth.json doctl op rclone sops github-copilot',
);

/** Each moves one of the stores. */
const MOVING =
  words(`GNUPGHOME KUBECONFIG DOCKER_CONFIG REGISTRY_AUTH_FILE GH_CONFIG_DIR NPM_CONFIG_USERCONFIG npm_config_userconfig NETRC
  PASSWORD_STORE_DIR PGPASSFILE GLAB_CONFIG_DIR HUB_CONFIG HELM_CONFIG_HOME HELM_REGISTRY_CONFIG HELM_REPOSITORY_CONFIG
  PIP_CONFIG_FILE POETRY_CONFIG_DIR CONDARC BUNDLE_USER_CONFIG OCI_CLI_CONFIG_FILE OCI_CLI_KEY_FILE PULUMI_CREDENTIALS_PATH
  TF_CLI_CONFIG_FILE PGSERVICEFILE MYSQL_TEST_LOGIN_FILE S3CMD_CONFIG BOTO_CONFIG HF_TOKEN_PATH HISTFILE OP_CONFIG_DIR
  RCLONE_CONFIG SOPS_AGE_KEY_FILE`);

/** Each moves a folder that holds these stores, beside what a build needs. */
const MOVING_ABOVE: Record<string, string> = {
  CARGO_HOME: 'credentials credentials.toml',
  GRADLE_USER_HOME: 'gradle.properties',
  COMPOSER_HOME: 'auth.json',
  BUNDLE_USER_HOME: 'config',
  PULUMI_HOME: 'credentials.json',
  HF_HOME: 'token stored_tokens',
  MYSQL_HOME: 'my.cnf',
  ZDOTDIR: '.zsh_history',
  XDG_CACHE_HOME: 'git/credential huggingface/token huggingface/stored_tokens',
  XDG_DATA_HOME: 'keyrings gem/credentials',
};

/** Stores also link to programs, such as Docker's plugins. */
const SYSTEM_PATH = /^\/(usr|bin|sbin|lib\w*|opt|dev|proc|sys)(\/|$)/;
const MAX_STORE_ENTRIES = 2000;

const CLOUDS: Record<Cloud, { store: string; moving: string[]; variables: RegExp }> = {
  aws: {
    store: '.aws',
    moving: ['AWS_SHARED_CREDENTIALS_FILE', 'AWS_CONFIG_FILE', 'AWS_WEB_IDENTITY_TOKEN_FILE'],
    variables: /^AWS_/,
  },
  azure: { store: '.azure', moving: ['AZURE_CONFIG_DIR'], variables: /^AZURE_/ },
  google: {
    store: '.config/gcloud',
    moving: ['CLOUDSDK_CONFIG', 'GOOGLE_APPLICATION_CREDENTIALS'],
    variables: /^(GOOGLE_APPLICATION_|CLOUDSDK_)/,
  },
};

/** They lead to an agent or a daemon outside. */
const SOCKET_VARIABLES = words(
  'SSH_AUTH_SOCK SSH_AGENT_PID GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS DOCKER_HOST CONTAINER_HOST DISPLAY WAYLAND_DISPLAY TMUX',
);

/** Dotfile managers keep the files elsewhere, and put links in the store. */
function withLinkTargets(stores: string[], needed: string[]): string[] {
  const found = new Set(stores.flatMap((store) => realPathIfThere(store) ?? []));
  for (const store of found) {
    let entries = 0;
    for (const { path, entry } of walkTree(store)) {
      if (++entries > MAX_STORE_ENTRIES) break;
      const target = entry.isSymbolicLink() && realPathIfThere(join(store, path));
      if (target && !SYSTEM_PATH.test(target) && !needed.some((each) => isAtOrInside(target, each))) found.add(target);
    }
  }
  return [...found];
}

export function credentialStores({ env, cwd }: Place, { clouds = [] }: SandboxNeeds): string[] {
  const home = homeFolder(env);
  const unused = Object.entries(CLOUDS).flatMap(([name, cloud]) => (clouds.some((used) => used === name) ? [] : cloud));
  const moved = [...MOVING, ...unused.flatMap(({ moving }) => moving)].flatMap((name) => env[name]?.split(':') ?? []);
  const configuration = [join(home, '.config'), env.XDG_CONFIG_HOME].flatMap((folder) => folder || []);
  const stores = [
    ...[...STORES, ...unused.map(({ store }) => store)].map((path) => join(home, path)),
    ...configuration.flatMap((folder) => CONFIGURED.map((path) => join(folder, path))),
    ...moved.filter((path) => path !== '' && !path.startsWith('/dev/')).map((path) => resolve(cwd, path)),
    ...Object.entries(MOVING_ABOVE).flatMap(([name, paths]) => {
      const folder = env[name];
      return folder ? words(paths).map((path) => resolve(cwd, folder, path)) : [];
    }),
  ];
  return withLinkTargets(stores, [realPathIfThere(home) ?? home, cwd, process.execPath]);
}

export function withoutForeignTokens(
  env: NodeJS.ProcessEnv,
  { variables = [], clouds = [] }: SandboxNeeds,
): NodeJS.ProcessEnv {
  const isNeeded = (name: string): boolean =>
    variables.includes(name) || /_proxy$/i.test(name) || clouds.some((cloud) => CLOUDS[cloud].variables.test(name));
  const isForeign = (name: string, value = ''): boolean =>
    !isNeeded(name) && (isWithheld(name, value) || SOCKET_VARIABLES.includes(name));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isForeign(name, value)));
}
