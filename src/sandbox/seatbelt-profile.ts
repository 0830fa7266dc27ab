// Seatbelt's profile language. Paths go in as parameters, so no file name can change the text.
// Limits: a hidden file's folder still lists it. `ps` fails, and so does writing to `/tmp` by name. A check is kept
// only from the TCP ports in use when it starts, and its caches are empty or read-only.
import { basename, dirname, join } from 'node:path';
import { foldersUp, realPathIfThere } from '../files/folders';

/** `rewrite` is for a file that is saved by way of another beside it, so it covers every name that starts alike. */
export type Right = 'read' | 'write' | 'rewrite' | 'hidden';
export type Rule = [right: Right, path: string];

export interface Policy {
  /** Over a read-only machine. A deeper path wins, and then a later one. */
  rules: Rule[];
  /** The only folders whose sockets can be reached. */
  sockets: string[];
  keychain: boolean;
  /** Lets `pgrep` work, by which tests end their servers. It also shows other programs' arguments. */
  listsProcesses?: boolean;
  /** With these, only the loopback can be reached. It is the machine's own, so its servers' ports are closed one by one. */
  closedPorts?: number[];
}

/** Users, logging, name lookup, certificates and file watching. None of them starts a program for its caller. */
const SERVICES = [
  'bsd.dirhelper',
  'FSEvents',
  'logd',
  'networkd',
  'ocspd',
  'PowerManagement.control',
  'system.logger',
  'system.notification_center',
  'system.opendirectoryd.libinfo',
  'system.opendirectoryd.membership',
  'SystemConfiguration.configd',
  'SystemConfiguration.DNSConfiguration',
  'trustd',
  'trustd.agent',
];
const KEYCHAIN_SERVICES = ['SecurityServer', 'securityd.xpc'];

// `/bin/ps` is setuid, so it could only be started outside the sandbox, where it shows every program's environment.
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal (target same-sandbox))
(deny process-info*)
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow sysctl-write (sysctl-name "kern.tcsm_enable") (sysctl-name "kern.grade_cputype"))
(allow ipc-posix-sem ipc-posix-shm)
(allow user-preference-read)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow file-read* file-test-existence)
(deny file-read* (regex #"^/dev/ttys"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper"))
(allow file-write-data (subpath "/dev/fd"))
(allow pseudo-tty)
(allow file-read* file-write* file-ioctl (literal "/dev/ptmx"))
(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))`;

const ONLINE = `(allow network-outbound (remote ip "*:*"))
(allow network-outbound (remote unix-socket (literal "/private/var/run/mDNSResponder")))`;

const offline = (closedPorts: number[]): string[] => [
  '(allow network-outbound (remote ip "localhost:*"))',
  ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
];

const READ = 'file-read* file-test-existence';
const LOOK = 'file-read-metadata file-test-existence';

const STATEMENTS: Record<Right, (path: string) => string[]> = {
  read: (path) => [`(allow ${READ} (subpath ${path}))`, `(deny file-write* (subpath ${path}))`],
  write: (path) => [`(allow ${READ} file-write* (subpath ${path}))`],
  // A link left there would lead a later, unconfined run to write elsewhere.
  rewrite: (path) => [
    `(allow ${READ} file-write* (prefix ${path}))`,
    `(deny file-write-create (require-all (prefix ${path}) (vnode-type SYMLINK)))`,
  ],
  // Yarn and git pass over a file that is missing, and stop at one that is forbidden.
  hidden: (path) => [
    `(deny ${READ} file-write* (subpath ${path}))`,
    `(deny ${READ} (with errno ENOENT) (subpath ${path}))`,
  ],
};

/** Seatbelt judges a path after its links, as `/tmp` and `/var` are, so a rule on any other name would never apply. */
const resolved = (path: string): string => realPathIfThere(path) ?? join(resolved(dirname(path)), basename(path));

const rightAt = (path: string, rights: Map<string, Right>): Right | undefined =>
  foldersUp(path)
    .map((each) => rights.get(each))
    .find(Boolean);

/** A rule holds for a name, so moving a folder above it would take the file out of its reach. */
const pinnedFolders = (rights: Map<string, Right>): Set<string> =>
  new Set([...rights.keys()].flatMap(foldersUp).filter((folder) => rightAt(folder, rights) === 'write'));

/** The hidden folders above what is in sight. Resolving a path looks at each of them. */
const passages = (rights: Map<string, Right>): Set<string> =>
  new Set(
    [...rights]
      .flatMap(([path, right]) => (right === 'hidden' ? [] : foldersUp(path)))
      .filter((folder) => rightAt(folder, rights) === 'hidden'),
  );

/** The arguments of `sandbox-exec`, up to the program. */
export function seatbeltArguments({ rules, sockets, keychain, listsProcesses, closedPorts }: Policy): string[] {
  const names = new Map<string, string>();
  const parameter = (path: string): string => {
    if (!names.has(path)) names.set(path, `P${names.size}`);
    return `(param "${names.get(path)}")`;
  };
  const rights = new Map(rules.map(([right, path]) => [resolved(path), right]));
  rights.delete('/');
  const services = [...SERVICES, ...(keychain ? KEYCHAIN_SERVICES : []), ...(listsProcesses ? ['sysmond'] : [])];
  const profile = [
    BASE,
    ...(closedPorts ? offline(closedPorts) : [ONLINE]),
    `(allow mach-lookup ${services.map((name) => `(global-name "com.apple.${name}")`).join(' ')})`,
    ...sockets
      .map((folder) => parameter(resolved(folder)))
      .flatMap((folder) => [
        `(allow network-bind network-inbound (local unix-socket (subpath ${folder})))`,
        `(allow network-outbound (remote unix-socket (subpath ${folder})))`,
      ]),
    // The last statement that matches decides.
    ...[...rights]
      .sort(([a], [b]) => a.length - b.length)
      .flatMap(([path, right]) => STATEMENTS[right](parameter(path))),
    ...[...pinnedFolders(rights)].map((folder) => `(deny file-write-unlink (literal ${parameter(folder)}))`),
    ...[...passages(rights)].map((folder) => `(allow ${LOOK} (literal ${parameter(folder)}))`),
    // A link is judged by where it leads.
    `(allow ${LOOK} (vnode-type SYMLINK))`,
  ];
  return ['-p', profile.join('\n'), ...[...names].map(([path, name]) => `-D${name}=${path}`), '--'];
}
