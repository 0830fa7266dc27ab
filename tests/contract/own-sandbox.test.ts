import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json } from '../support/fake';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

const WRITE = ['--access', 'workspace-write', 'Write'];

describe.concurrent("a vendor's own sandbox", () => {
  test('Codex is refused for a linked .agents before a model is asked', async (context) => {
    needs(context, 'bwrap');
    const world = await createWorld(() => ({ text: 'Done.' }));
    world.put(world.repo, { 'tools/agents/notes.md': 'Notes' });
    symlinkSync('tools/agents', join(world.repo, '.agents'));
    const { error } = await json(world, ['ask', '-m', 'codex', ...WRITE]);
    expect(error).toMatchObject({ code: 'sandboxed', message: expect.stringContaining('.agents is a symbolic link') });
    expect(world.model.requests).toEqual([]);
  });

  test.for([
    ['starts a command inside ours, whatever the length of TMPDIR', ['--sandbox'], { code: 0, error: null }],
    [
      'fails the call where it can start none',
      [],
      { error: { code: 'sandboxed', hint: expect.stringContaining('TMPDIR') } },
    ],
  ])('Claude Code %s', async ([, sandbox, outcome], context) => {
    needs(context, 'bwrap');
    needs(context, 'socat');
    const touch = { tool: { name: 'Bash', input: { command: 'touch made' } } };
    const world = await createWorld(({ toolResults }) => (toolResults.length > 0 ? { text: 'Done.' } : touch));
    const temp = mkdtempSync('/tmp/t');
    context.onTestFinished(() => rmSync(temp, { recursive: true, force: true }));
    world.env.TMPDIR = join(temp, 'x'.repeat(90));
    mkdirSync(world.env.TMPDIR, { recursive: true });
    expect(await json(world, ['ask', '-m', 'claude', ...sandbox, '--allow-command', 'touch', ...WRITE])).toMatchObject(
      outcome,
    );
    expect(world.has('made')).toBe(sandbox.length > 0);
  });
});
