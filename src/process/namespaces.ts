import { readFileSync } from 'node:fs';

const APPARMOR = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const CLONE = '/proc/sys/kernel/unprivileged_userns_clone';
const MOST = '/proc/sys/user/max_user_namespaces';

const RESTRICTIONS: [path: string, restricted: RegExp][] = [
  [APPARMOR, /^1/],
  [CLONE, /^0/],
  [MOST, /^0/],
  // A container's usual filter forbids them.
  ['/proc/self/status', /^Seccomp:\s*2/m],
];

export function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

export const bootId = (): string => readIfThere('/proc/sys/kernel/random/boot_id').trim();

/** Names the settings that may forbid user namespaces in this boot. Empty if there is none, as on most machines. */
export function namespaceRestrictions(): string {
  const found = RESTRICTIONS.filter(([path, restricted]) => restricted.test(readIfThere(path))).map(([path]) => path);
  return found.length === 0 ? '' : [bootId(), ...found].join(' ');
}

const BWRAP_PROFILE = 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }';

const INSTALLERS: [system: RegExp, command: string][] = [
  [/debian|ubuntu/, 'apt-get install'],
  [/fedora|rhel/, 'dnf install'],
  [/suse/, 'zypper install'],
  [/arch/, 'pacman -S'],
  [/alpine/, 'apk add'],
];

const distribution = (read: typeof readIfThere): string =>
  read('/etc/os-release')
    .match(/^ID(_LIKE)?=.*/gm)
    ?.join(' ') ?? '';

export function installHint(read = readIfThere): string {
  const command = INSTALLERS.find(([system]) => system.test(distribution(read)))?.[1];
  return command ? `Install it with \`sudo ${command} bubblewrap\`.` : "Install your system's bubblewrap package.";
}

/** What lets a sandbox start on this system, ours or a vendor's. */
export function startHint(platform = process.platform, read = readIfThere): string {
  if (platform === 'darwin')
    return "macOS cannot start one sandbox inside another, so run it outside any other, such as an agent's. A Linux container works too.";
  if (platform !== 'linux') return 'Run it on Linux, such as in WSL 2 or a container.';
  if (read(APPARMOR).startsWith('1'))
    return `Allow user namespaces for bwrap alone: \`echo '${BWRAP_PROFILE}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap\`. Failing that, \`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0\` turns that protection off for every program.`;
  if (read(CLONE).startsWith('0')) return 'Allow user namespaces: `sudo sysctl -w kernel.unprivileged_userns_clone=1`.';
  if (read(MOST).startsWith('0')) return 'Allow user namespaces: `sudo sysctl -w user.max_user_namespaces=15000`.';
  return "Allow user namespaces. In a container, its seccomp and AppArmor profiles must allow them, and so must the host's sysctl settings.";
}
