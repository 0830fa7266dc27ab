import { configure, fake } from '../support/fake';

/** A reviewer that reports a fault wherever the change has the word BUG or the plan FLAW, and misbehaves on CRASH and HANG. */
export function addReviewer(world) {
  fake(
    world,
    `const prompt = read();
    if (prompt.includes('CRASH')) process.exit(7);
    if (prompt.includes('HANG')) return stay();
    const finding = (severity, quote) => ({ severity, title: 'Scripted fault', explanation: 'It breaks.', file: 'work.js', line: 1, quote });
    const findings = [['high', /BUG\\d+/], ['low', /NIT\\d+/]].flatMap(([severity, word]) =>
      word.test(fs.existsSync('work.js') ? fs.readFileSync('work.js', 'utf8') : '') ? finding(severity, fs.readFileSync('work.js', 'utf8').trim()) : []);
    const planned = /BEGIN \\w+: the plan\\][^]*?(FLAW\\d+)/.exec(prompt);
    if (planned) findings.push({ ...finding('high', planned[1]), file: 'proposed-plan.md' });
    console.log(JSON.stringify({ summary: 'Read.', findings }));`,
    'reviewer',
  );
  configure(world, 'profiles: { own: { command: [reviewer], access: { read-only: [] } } }');
}
