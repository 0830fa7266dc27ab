// A small project with a faulty change, and three seats that have something to say in every kind of job.
import { configure, fakeWorld, json } from '../support/fake';
import { commit } from '../support/past-bugs';

const BEFORE = `/** A cache whose entries expire. */
export class Cache {
  entries = new Map();

  constructor(limit = 100) {
    this.limit = limit;
  }

  get(key) {
    const entry = this.entries.get(key);
    return entry?.value;
  }

  set(key, value) {
    this.entries.set(key, { value });
  }
}
`;
const EXPIRY = '    if (entry.expires > Date.now()) return undefined;';
const STORE = '    this.entries.set(key, { value, expires: Date.now() + seconds });';
const AFTER = BEFORE.replace('    return entry?.value;', `${EXPIRY}\n    return entry.value;`)
  .replace('set(key, value)', 'set(key, value, seconds = 60)')
  .replace('    this.entries.set(key, { value });', STORE);

export const FINDINGS = [
  [
    'high',
    'Fresh entries are treated as expired',
    'The comparison is reversed, so `get` returns only **stale** values.',
    11,
    EXPIRY,
  ],
  ['medium', 'Seconds are added to milliseconds', 'With the default of 60, an entry lives for 60 ms.', 16, STORE],
  [
    'low',
    'The limit is never enforced',
    'Nothing reads `this.limit`, so the map grows without bound.',
    6,
    '    this.limit = limit;',
  ],
].map(([severity, title, explanation, line, quote]) => ({
  severity,
  title,
  explanation,
  file: 'src/cache.js',
  line,
  quote,
}));

const WORDS = {
  opus: 'Use a **queue**. A cron job that dies halfway starts again from nothing.\n\n```js\nawait queue.add("export", { day }, { attempts: 3 });\n```\n\nRetries come for free.',
  sonnet:
    'Keep the **cron job**.\n\n- It runs once a night, for four minutes.\n- A queue is one more service to watch.\n- `flock` already prevents an overlap.',
  haiku: 'It depends on the volume.\n\n| Rows | Choice |\n|--:|---|\n| under 1M | cron |\n| more | queue |',
  synthesis:
    '## Agreement\n\nThe export must be safe to run twice.\n\n## Disagreement\n\nParticipant A and Participant B weigh the cost of another service differently.\n\n## Recommendation\n\nKeep the cron job, and make it resume from its last batch.',
  reason:
    'Participant A and Participant B both mend the comparison. The chosen patch is the smallest that also handles a missing key.',
  account: 'I reversed the comparison, and made `get` accept a missing key.',
  findings: { opus: FINDINGS.slice(0, 2), sonnet: [FINDINGS[0], FINDINGS[2]], haiku: [] },
  summary: 'The change adds expiry, but as written no entry can be read while it is fresh.',
  verdict: 'I traced `set` and then `get`, and it happens as described.',
  /** Further files that each patch writes. */
  writes: {},
  /** The seats that fail, and those that never answer. */
  failing: [],
  stalling: [],
};

const SEAT = `
const prompt = read();
const words = JSON.parse(fs.readFileSync(process.env.HOME + '/words.json', 'utf8'));
const usage = { input_tokens: prompt.length * model.length, output_tokens: 150 * model.length };
const reply = (result) => emit({ type: 'result', subtype: 'success', is_error: false, usage, result: typeof result === 'string' ? result : JSON.stringify(result) });
if (words.failing.includes(model)) return fail('The model gave up.');
if (words.stalling.includes(model)) return stay();
const eligible = /choose only among: (.*?)\\./.exec(prompt)?.[1].split(', ');
if (eligible) return reply({ reason: words.reason, winner: eligible[0] });
if (prompt.includes('Write the synthesis')) return reply(words.synthesis);
if (prompt.includes('Set real to true')) return reply({ real: true, reason: words.verdict });
if (prompt.includes('In matches, list')) return reply({ matches: [/^{"id":"(\\w+)/m.exec(prompt)[1]], reason: words.verdict });
if (prompt.includes('Try to refute'))
  return reply({ verdicts: prompt.match(/(?<=^{"id":")\\w+/gm).map((id) => ({ id, verdict: 'confirmed', reason: words.verdict, file: 'src/cache.js', quote: ${JSON.stringify(EXPIRY)} })) });
if (process.env.CLI_AGENTS_ACCESS === 'workspace-write') {
  const mended = { opus: '(!entry || entry.expires <=', sonnet: '(entry === undefined || entry.expires <', haiku: '(entry?.expires >' }[model];
  fs.writeFileSync('src/cache.js', fs.readFileSync('src/cache.js', 'utf8').replace('(entry.expires >', mended).replace('+ seconds', '+ seconds * 1000'));
  for (const [name, text] of Object.entries(words.writes)) fs.writeFileSync(name, text);
  return reply(words.account);
}
if (prompt.includes('the earlier findings')) return reply({ summary: words.summary, findings: [] });
reply(prompt.includes('File: ') ? { summary: words.summary, findings: words.findings[model] } : words[model]);`;

const ALL = ['--agents', 'opus,sonnet,haiku'];
const CHECK = [
  '--check',
  'grep "expires <" src/cache.js || { echo "not ok 1 - reads a fresh entry"; false; }',
  '--unsandboxed-check',
];
const TOPIC = 'Queue or cron job for the nightly export?';

/** In an order in which they can follow each other. */
export const JOBS = {
  ask: ['ask', '-m', 'opus', TOPIC],
  panel: ['panel', ...ALL, TOPIC],
  debate: ['debate', '--agents', 'opus,sonnet', '--rounds', '2', TOPIC],
  review: ['review', '--uncommitted', '--agents', 'opus,sonnet', '--verify'],
  attempt: ['attempt', ...ALL, ...CHECK, 'Make the cache return entries until they expire'],
  fix: ['fix', '--agents', 'opus,sonnet', ...CHECK],
  eval: ['eval', '--agents', 'opus,sonnet', '--no-sandbox'],
};

export async function project(own: object = {}) {
  const world = await fakeWorld(SEAT);
  const profiles = ['opus', 'sonnet', 'haiku'].map((name) => [name, { extends: 'claude', providerModel: name }]);
  configure(world, JSON.stringify({ profiles: Object.fromEntries(profiles) }));
  const says = (words: object) => world.put(world.home, { 'words.json': JSON.stringify({ ...WORDS, ...words }) });
  says(own);
  commit(world, 'Add a limit', { 'src/limit.js': 'export const limit = -1;\n' });
  commit(world, 'Fix the limit', { 'src/limit.js': 'export const limit = 1;\n' });
  world.put(world.repo, { 'src/cache.js': BEFORE });
  world.git('add', '.');
  world.git('commit', '-qm', 'Add a cache');
  world.put(world.repo, { 'src/cache.js': AFTER });
  async function pageOf(id: string, options?: Parameters<typeof world.cli>[1]) {
    const { code, stdout, stderr } = await world.cli(['runs', 'show', id, '--format', 'html'], options);
    if (code !== 0) throw new Error(stderr);
    return stdout;
  }
  async function run(args: string[], options?: Parameters<typeof world.cli>[1]) {
    const result = await json(world, args, options);
    if (!result.id) throw new Error(result.error?.message);
    return { ...result, html: await pageOf(result.id, options) };
  }
  return { world, says, pageOf, run };
}
