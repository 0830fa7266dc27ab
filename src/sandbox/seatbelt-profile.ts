// Seatbelt's profile language. Paths go in as parameters, so no file name can change the text.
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
}

/** Users, logging, name lookup and certificates. None of them starts a program for its caller. */
const SERVICES = [
  'bsd.dirhelper',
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

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal (target same-sandbox))
(deny process-info*)
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow sysctl-write (sysctl-name "kern.tcsm_enable"))
(allow ipc-posix-sem)
(allow user-preference-read)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*"))
(allow network-outbound (remote unix-socket (literal "/private/var/run/mDNSResponder")))
(allow file-read*)
(deny file-read* (regex #"^/dev/ttys"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper"))
(allow file-write-data (subpath "/dev/fd"))
(allow pseudo-tty)
(allow file-read* file-write* file-ioctl (literal "/dev/ptmx"))
(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))`;

const STATEMENTS: Record<Right, (path: string) => string[]> = {
  read: (path) => [`(allow file-read* (subpath ${path}))`, `(deny file-write* (subpath ${path}))`],
  write: (path) => [`(allow file-read* file-write* (subpath ${path}))`],
  // A link left there would lead a later, unconfined run to write elsewhere.
  rewrite: (path) => [
    `(allow file-read* file-write* (prefix ${path}))`,
    `(deny file-write-create (require-all (prefix ${path}) (vnode-type SYMLINK)))`,
  ],
  hidden: (path) => [`(deny file-read* file-write* (subpath ${path}))`],
};

/** Seatbelt judges a path after its links, as `/tmp` and `/var` are, so a rule on any other name would never apply. */
const resolved = (path: string): string => realPathIfThere(path) ?? join(resolved(dirname(path)), basename(path));

/** A rule holds for a name, so moving a folder above it would take the file out of its reach. */
function pinnedFolders(rights: Map<string, Right>): Set<string> {
  const isWritable = (folder: string): boolean =>
    foldersUp(folder)
      .map((each) => rights.get(each))
      .find(Boolean) === 'write';
  return new Set([...rights.keys()].flatMap(foldersUp).filter(isWritable));
}

/** The arguments of `sandbox-exec`, up to the program. */
export function seatbeltArguments({ rules, sockets, keychain }: Policy): string[] {
  const names = new Map<string, string>();
  const parameter = (path: string): string => {
    if (!names.has(path)) names.set(path, `P${names.size}`);
    return `(param "${names.get(path)}")`;
  };
  const rights = new Map(rules.map(([right, path]) => [resolved(path), right]));
  rights.delete('/');
  const services = [...SERVICES, ...(keychain ? KEYCHAIN_SERVICES : [])];
  const profile = [
    BASE,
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
    // Resolving a path looks at each folder above it, hidden or not.
    '(allow file-read-metadata)',
  ];
  return ['-p', profile.join('\n'), ...[...names].map(([path, name]) => `-D${name}=${path}`), '--'];
}
