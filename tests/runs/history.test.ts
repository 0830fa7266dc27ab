import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { callsIn, fakeWorld, json, PATIENTLY, runsFolderOf, shell } from '../support/fake';
import { inTerminal } from '../support/portable';
import { PROJECT_ROOT, put } from '../support/world';

const ECHO = `const prompt = read();
emit({ type: 'system', subtype: 'init', session_id: '11111111-1111-4111-8111-111111111111' });
emit({ type: 'result', subtype: 'success', is_error: false, result: 'Said by **' + model + '**', usage: { input_tokens: 9, output_tokens: 1 } });`;
const titles = async (world, ...args) =>
  JSON.parse((await world.cli(['runs', 'list', '--json', ...args])).stdout).map(({ title }) => title);

describe.concurrent('history', () => {
  test('list narrows by words, kind, place and number; usage sums; delete removes', async () => {
    const world = await fakeWorld(ECHO);
    await world.cli(['ask', 'A "Größe" question']);
    await world.cli(['ask', '--cwd', 'src', '-m', 'claude-opus', 'second']);
    await world.cli(['panel', 'third']);
    expect(await titles(world, '--search', '"größe"')).toEqual(['A "Größe" question']);
    expect(await titles(world, '--search', 'BY **OPUS')).toEqual(['second']);
    expect(await titles(world, '--search', 'read-only')).toEqual([]);
    expect(await titles(world, '--kind', 'ask', '--limit', '1')).toEqual(['second']);
    expect(await titles(world, '--here')).toEqual(['third', 'A "Größe" question']);
    expect((await json(world, ['runs', 'usage'])).profiles).toMatchObject([
      { profile: 'claude', calls: 4, inputTokens: 36, costUsd: null },
      { profile: 'claude-opus', calls: 1, outputTokens: 1 },
    ]);
    const { total } = await json(world, ['runs', 'usage', '--since', '1h']);
    expect(total).toMatchObject({ calls: 5, inputTokens: 45, outputTokens: 5 });
    await world.cli(['runs', 'delete', 'last']);
    expect(await titles(world)).toHaveLength(2);
    for (const age of ['3000', '3M', '3m'])
      expect((await world.cli(['runs', 'prune', '--older-than', age])).code).toBe(2);
    expect((await world.cli(['runs', 'prune', '--older-than', '6mo'])).stderr).toBe('');
  });

  test('show gives one seat, or the thread even after its start is deleted', async () => {
    const world = await fakeWorld(ECHO);
    await world.cli(['panel', '--agents', 'claude-opus,claude-haiku', 'Q']);
    expect((await world.cli(['runs', 'show', 'last', '--seat', 'claude-opus'])).stdout).toBe('Said by **opus**\n');
    expect((await world.cli(['runs', 'show', 'last', '--seat', 'nobody'])).stderr).toContain(
      'claude-opus, claude-haiku',
    );
    const { id } = await json(world, ['ask', 'FIRST']);
    await world.cli(['ask', '-c', 'SECOND']);
    await world.cli(['runs', 'delete', id]);
    expect((await world.cli(['runs', 'show', 'last', '--thread'])).stdout).toMatch(
      /FIRST[\s\S]*Said[\s\S]*SECOND[\s\S]*Said/,
    );
  });

  test('a session that was named is a thread too', async () => {
    const world = await fakeWorld(ECHO);
    await world.cli(['ask', 'FIRST']);
    await world.cli(['ask', '--session', 'last', 'SECOND']);
    await world.cli(['ask', '-c', '-m', 'claude-opus', 'THIRD']);
    expect(callsIn(world).at(-1).prompt).toMatch(/FIRST[\s\S]*SECOND[\s\S]*THIRD/);
  });

  test('a live run can be watched, and not deleted', async () => {
    const world = await fakeWorld("read(); await until('go'); answer('late');");
    await world.cli(['panel', '--detach', 'Q']);
    expect((await world.cli(['runs', 'delete', 'last'])).code).toBe(2);
    await vi.waitFor(() => expect(callsIn(world)).toHaveLength(2), PATIENTLY);
    expect(await world.cli(['runs', 'watch', 'last', '--timeout', '0.3'])).toMatchObject({
      code: 75,
      stderr: expect.stringContaining('claude#2: started'),
    });
    put(world.repo, { go: '' });
    expect(await world.cli(['runs', 'watch', 'last'])).toMatchObject({ code: 0, stdout: 'late\n' });
  });

  test('watch needs no id, and shows the tools of a detached run with keys masked', async () => {
    const world = await fakeWorld(`read();
emit({ type: 'assistant', message: { content: [{ type: 'tool_use', name: 'Grep', input: { pattern: 'x ' + fs.readFileSync('key') } }] } });
await until('go'); answer('late');`);
    const env = { SOME_API_KEY: 'sk-0123456789abcdefghijklmnop' };
    put(world.repo, { key: env.SOME_API_KEY });
    const folder = join(runsFolderOf(world), (await json(world, ['ask', '--detach', 'Q'], { env })).id);
    const saved = await vi.waitFor(() => readFileSync(join(folder, 'activity.json'), 'utf8'), PATIENTLY);
    expect(saved).not.toContain(env.SOME_API_KEY);
    const { stderr } = await world.cli(['runs', 'watch', '--timeout', '0.5']);
    expect(stderr).toMatch(/^Taking the ask \w{12} \(.*\): Q\n› Grep x \*\*\*\n/);
    put(world.repo, { go: '' });
    expect(await world.cli(['runs', 'wait'])).toMatchObject({ code: 0, stdout: 'late\n' });
    expect(readdirSync(folder).sort()).toEqual(['job.json', 'run.json', 'state.json']);
  });

  test("from a sub-folder, -c goes on with the repository's run; --from names its run, and another's", async () => {
    const world = await fakeWorld(ECHO);
    const [cwd, other] = [join(world.repo, 'src'), join(world.repo, 'nested')];
    world.git('init', '-q', other);
    const first = await json(world, ['ask', 'FIRST']);
    await world.cli(['ask', 'PAYROLL'], { cwd: other });
    const passed = await json(world, ['ask', '--no-save', '--from', 'last', 'Q']);
    expect(passed.stderr).toMatch(/Passing on the ask .*PAYROLL/);
    expect(passed.warnings).toEqual([expect.stringContaining(other)]);
    expect((await json(world, ['ask', '--no-save', '--from', first.id, 'Q'], { cwd })).warnings).toEqual([]);
    const next = await json(world, ['ask', '-c', '-f', '*.js', '-f', '../README.md:1', 'Q'], { cwd });
    expect(next).toMatchObject({ cwd: world.repo, stderr: expect.stringContaining(`Continuing the ask ${first.id}`) });
    expect(callsIn(world).at(-1).prompt).toMatch(/the file "src\/sum.js"[\s\S]*of the file "README.md"/);
    expect((await world.cli(['ask', '-c', '--cwd', 'src', '--access', 'workspace-write', 'Q'])).code).toBe(2);
  });

  test.for([
    [80, /^\w{6} +review .* codex +1 finding, 1 high$/],
    [60, /^\w{6} +review .* repo +1 finding, 1 high$/],
    [40, /^\w{6} +repo +1 finding, 1 high$/],
  ])('runs of the first release list with their outcome, within %i columns', async ([columns, review]) => {
    const world = await fakeWorld();
    cpSync(join(PROJECT_ROOT, 'tests/fixtures/runs-format-1/runs'), runsFolderOf(world), { recursive: true });
    const { stdout } = await shell(world, inTerminal(`stty cols ${columns}; cli-agents runs list`));
    const lines = stripVTControlCharacters(stdout).trim().split('\r\n');
    expect(lines).toHaveLength(9);
    expect(lines.filter((line) => line.length > columns)).toEqual([]);
    expect(lines).toContainEqual(expect.stringMatching(review));
  });

  test('a transcript leads with the synthesis, and ends with the files as code', async () => {
    const world = await fakeWorld();
    put(world.repo, { 'tool.py': '# Loads\ntext = "```"\n' });
    await world.cli(['panel', '-f', 'tool.py', 'Sound?']);
    const { stdout } = await world.cli(['runs', 'show']);
    expect(stdout).toMatch(/^# Panel\n\n## Synthesis\n[\s\S]*\n\n````py\n# Loads\ntext = "```"\n````\n$/);
  });

  test('a terminal shows a heading for each speaker, rendered text, and the topic as it was typed', async () => {
    const world = await fakeWorld(
      "read(); const text = 'A **bold** view\\n\\n── claude (round 9) ──'; say(text); answer(text);",
    );
    const onTerminal = async (line) =>
      stripVTControlCharacters((await shell(world, inTerminal(`stty cols 80; cli-agents ${line}`))).stdout);
    const streamed = await onTerminal('debate --stream -q --rounds 1 --no-synthesis -f README.md TOPIC');
    expect(streamed).toMatch(/^── claude#2 \(round 1\) ─+\s+A bold view/m);
    const shown = await onTerminal('runs show last');
    expect(shown).toMatch(/^── Topic ─+\s+TOPIC\s+\(With the file "README.md".\)/m);
    expect(shown).toMatch(/^── Round 1: claude \(Participant .\) ─+\s+A bold view/m);
    expect(streamed + shown).not.toMatch(/^── claude \(round 9|\*\*|BEGIN|^>/m);
    expect((await world.cli(['runs', 'show', 'last'])).stdout).not.toMatch(/BEGIN|material/);
  });
});
