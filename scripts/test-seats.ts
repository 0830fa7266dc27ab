// Real servers and their failures: a panel of llama-server, OpenClaw Gateway, OpenCode and Claude Code, and Ollama.
// llama-server and Ollama run the model file that you give. The others' model is scripted.
//   npm run test:seats -- MODEL.gguf [--ollama PATH] [--llama PATH --openclaw PATH [--node NODE_FOR_OPENCLAW]]
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { useAcpAgent } from '../tests/support/acp-agents';
import { createPlainWorld, type ModelRequest, type Step } from '../tests/support/plain-world';

const PATH = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: { ollama: PATH, llama: PATH, openclaw: PATH, node: PATH },
  allowPositionals: true,
});
const [gguf, ollama, llama, openclaw, node = process.execPath] = [
  positionals[0],
  values.ollama,
  values.llama,
  values.openclaw,
  values.node,
].map((path) => path && resolve(path));
if (!gguf || !(ollama || llama) || !llama !== !openclaw)
  throw new Error('Give MODEL.gguf, with --ollama PATH, or --llama PATH --openclaw PATH, or all three.');

function script({ user }: ModelRequest): Step {
  if (user.includes('Write the synthesis')) return { text: 'A scripted synthesis.' };
  if (user.includes('CUT')) return { text: 'Half of', cut: 'length' };
  if (user.includes('REJECT')) return { status: 401, message: 'Incorrect API key provided' };
  if (user.includes('SILENT')) return { text: 'NO_REPLY' };
  return {
    text: user.includes('AGAIN') ? `Asked ${user.split('FIRST').length - 1} time before.` : 'A scripted answer.',
  };
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  await once(server.close(), 'close');
  return typeof address === 'object' && address ? address.port : 0;
}

async function waitFor(url: string): Promise<void> {
  for (let tries = 0; tries < 400; tries++) {
    if ((await fetch(url).catch(() => undefined))?.ok) return;
    await sleep(250);
  }
  throw new Error(`${url} did not come up`);
}

const world = await createPlainWorld(script);
const [llamaPort, clawPort, token] = [await freePort(), await freePort(), 'token-of-this-gateway'];
const [local, claw] = [llamaPort, clawPort].map((port) => `http://127.0.0.1:${port}`);
const ollamaHost = `127.0.0.1:${await freePort()}`;
Object.assign(world.env, { CLAW_TOKEN: token, WRONG_TOKEN: 'not-the-token' });
world.put(world.home, {
  '.openclaw/openclaw.json': {
    gateway: {
      mode: 'local',
      bind: 'loopback',
      port: clawPort,
      auth: { mode: 'token', token },
      http: { endpoints: { chatCompletions: { enabled: true } } },
    },
    models: {
      mode: 'replace',
      catalogRefresh: { enabled: false },
      providers: {
        scripted: {
          api: 'openai-completions',
          baseUrl: `${world.model.url}/v1`,
          apiKey: 'scripted',
          models: [{ id: 'm', name: 'm' }],
        },
      },
    },
    agents: { defaults: { model: { primary: 'scripted/m' }, skipBootstrap: true, heartbeat: { every: '0m' } } },
    logging: { file: join(world.root, 'openclaw.log') },
    ...{
      plugins: { enabled: false },
      discovery: { mdns: { mode: 'off' } },
      update: { checkOnStart: false },
      telemetry: { enabled: false },
    },
  },
  '.config/cli-agents/config.yaml': `profiles:
  local: { api: chat, url: "${local}/v1", providerModel: local }
  local-responses: { api: responses, url: "${local}/v1", providerModel: local }
  claw: { api: openclaw, url: "${claw}/v1", keyEnv: CLAW_TOKEN, access: [read-only] }
  ollama: { api: chat, url: "http://${ollamaHost}/v1", providerModel: tiny }
  ollama-responses: { api: responses, url: "http://${ollamaHost}/v1", providerModel: tiny }
  stranger: { extends: claw, keyEnv: WRONG_TOKEN }`,
});

async function expectOf(wanted: string, args: string[], input?: string): Promise<void> {
  const { answer, error, calls } = JSON.parse(
    (await world.cli([...args, '--json'], { input, limitMs: 300_000 })).stdout,
  );
  const outcome = error ? `${error.code}: ${error.message}` : `ok: ${answer}`;
  const seats = calls.map(({ seat, status }: { seat: string; status: string }) => `${seat} ${status}`).join(', ');
  const passed = outcome.startsWith(wanted);
  if (!passed) process.exitCode = 1;
  console.log(
    `${passed ? 'pass' : 'FAIL'}  ${args.join(' ')}\n      ${JSON.stringify(outcome.slice(0, 200))} (${seats})`,
  );
}

const lasting = { cwd: world.home, limitMs: 900_000 };

async function tryOllama(program: string, model: string): Promise<void> {
  const env = { OLLAMA_HOST: ollamaHost, OLLAMA_NO_CLOUD: '1', OLLAMA_CONTEXT_LENGTH: '4096' };
  world.put(world.home, { Modelfile: `FROM ${model}\nTEMPLATE "{{ .System }} {{ .Prompt }}"\n` });
  world.start(program, ['serve'], { ...lasting, env });
  await waitFor(`http://${ollamaHost}/`);
  await world.run(program, ['create', 'tiny', '-f', 'Modelfile'], { ...lasting, env });
  const { stdout } = await world.cli(['doctor']);
  console.log(stdout);
  if (stdout.includes('does not list tiny')) process.exitCode = 1;
  for (const seat of ['ollama', 'ollama-responses']) {
    await expectOf('ok', ['ask', '-m', seat, 'Hello']);
    await expectOf('too_large', ['ask', '-m', seat, '-'], 'word '.repeat(8000));
  }
}

async function tryPanel(llama: string, gguf: string, openclaw: string): Promise<void> {
  useAcpAgent(world, 'opencode');
  world.start(
    llama,
    ['-m', gguf, '--alias', 'local', '--port', `${llamaPort}`, '--ctx-size', '4096', '--offline'],
    lasting,
  );
  world.start(node, [openclaw, 'gateway', 'run'], { ...lasting, env: { DO_NOT_TRACK: '1', OPENCLAW_NO_RESPAWN: '1' } });
  await Promise.all([waitFor(`${local}/health`), waitFor(`${claw}/readyz`)]);
  console.log((await world.cli(['doctor'])).stdout);
  await expectOf('ok', [
    'panel',
    'Tabs?',
    '--agents',
    'local,claw,opencode,claude',
    '--quorum',
    '4',
    '--synthesize-with',
    'claude',
  ]);
  await expectOf('ok', ['ask', '-m', 'local-responses', 'Hello']);
  await expectOf('too_large', ['ask', '-m', 'local', '-'], 'word '.repeat(20_000));
  await expectOf('ok: A scripted', ['ask', '-m', 'claw', '/status FIRST']);
  await expectOf('ok: Asked 1 time', ['ask', '-c', 'AGAIN']);
  await expectOf('provider_error', ['ask', '-m', 'claw', 'CUT']);
  await expectOf('provider_error', ['ask', '-m', 'claw', 'SILENT']);
  await expectOf('auth', ['ask', '-m', 'stranger', 'Hello']);
  await expectOf('auth', ['ask', '-m', 'claw', 'REJECT']);
}

try {
  if (ollama) await tryOllama(ollama, gguf);
  if (llama && openclaw) await tryPanel(llama, gguf, openclaw);
} finally {
  world.close();
}
