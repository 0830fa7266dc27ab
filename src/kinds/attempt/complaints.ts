// How programs say that the system refused them something. A bare code is not here, since tests are named after those.

export const NO_NETWORK =
  /getaddrinfo (EAI_AGAIN|ENOTFOUND) \S+|(connect|send) ENETUNREACH \S+|network is unreachable|temporary failure in name resolution|(could not|couldn't|unable to) resolve host\b.*|nodename nor servname provided|UnknownHostException: \S+|dial tcp: lookup \S+|failed to lookup address information/i;
export const REFUSED =
  /connect (ECONNREFUSED|EPERM)|connection refused|(failed to|could not|couldn't|cannot|can't) connect|connect call failed/i;
export const READ_ONLY = /read-only file system|EBUSY: .*, (rmdir|rename)|cannot (remove|move) .*resource busy/i;
/** What macOS says of all that its sandbox denies. */
export const DENIED = /operation not permitted/i;
export const ABSENT =
  /ENOENT|no such file|not found|(cannot|can't|could not|couldn't|unable to|failed to) (find|open|load|read|resolve|locate)|does(n't| not) exist|no module named|\bmissing\b|FileNotFound/i;
export const UNSET =
  /KeyError|NotPresent|\b(not (set|defined|found|provided)|unset|undefined|unbound|missing|required|must be (set|defined|provided))\b/i;

/** A test that passed, a quoted line of source, or a program that went on regardless. */
const HARMLESS =
  /^\s*([✓✔√]|ok \d|# Subtest|>?\s*\d+ ?[|│])|\bPASSED\b|\.\.\. ok$|\b(warn(ing)?|continuing|skipping|ignoring|optional|falling back|using (the )?(defaults?|system|environment))\b/i;

const KINDS = [NO_NETWORK, REFUSED, READ_ONLY, DENIED, ABSENT, UNSET];

export const isComplaint = (line: string): boolean => KINDS.some((kind) => kind.test(line)) && !HARMLESS.test(line);
