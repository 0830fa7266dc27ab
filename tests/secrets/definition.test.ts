import { generateKeyPairSync } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { maskKeyShapes } from '../../src/core/key-shapes';
import { SecretFiles } from '../../src/secrets/files';
import { hidingFilters } from '../../src/secrets/filters';
import { secrecyOfName } from '../../src/secrets/names';
import { forgetRecent } from '../../src/secrets/recent';
import { redactorFor } from '../../src/secrets/redactor';
import { createWorld } from '../support/world';

const words = (text: string) => text.trim().split(/\s+/);
const random = (length: number) => 'q7Zk2Vw9'.repeat(10).slice(0, length);
const PEM = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
const BODY = String(PEM).split('\n').slice(1, -2);

test('a name tells a secret from a template, a certificate and source code', () => {
  const secret =
    words(`.env a/.env.local .env.production.local prod.env .envrc .ENV .env~ .env.bak .npmrc a/b/.netrc id_rsa
    id_ed25519_work prod.tfvars a.auto.tfvars.json terraform.tfstate.backup store.p12 service-account.json secrets.yaml
    app-firebase-adminsdk-x1.json client_secret_12.json config/master.key .aws/credentials .dev.vars`);
  const ordinary =
    words(`.env.example .env.local.sample example.env env.ts .env.js .env.d.ts id_rsa.pub id_rsa.py site.crt
    prod.tfvars.example secrets.ts secrets.example.yaml service-account.ts serviceaccount.yaml credentials.md environment.json`);
  expect(secret.filter((name) => secrecyOfName(name) !== 'secret')).toEqual([]);
  expect(ordinary.filter(secrecyOfName)).toEqual([]);
});

test('a filter is judged by its command', () => {
  const commands = {
    big: 'git-lfs clean -- %f',
    notebooks: '"/opt/my env/bin/python3" -m nbstripout',
    lfs: 'git-crypt clean',
    tidy: 'cat | gpg -e',
    strip: 'sed s/password=.*//',
  };
  const config = new Map(Object.entries(commands).map(([name, command]) => [`filter.${name}.clean`, command]));
  expect(hidingFilters(config)).toEqual(['lfs', 'tidy', 'strip']);
});

describe('a key', () => {
  test.each([
    ['GitHub token', `ghp_${random(36)}`, ''],
    ['Anthropic key', `sk-ant-api03-${random(40)}`, ''],
    ['Groq key', `gsk_${random(52)}`, ''],
    ['SendGrid key', `SG.${random(22)}.${random(43)}`, ''],
    ['AWS key id', 'AKIA2QZ7K2VW9Q7ZK2VW', ''],
    ['AWS secret key', `${random(20)}/${random(19)}`, 'aws_secret_access_key = '],
    ['Slack webhook', `T0123/B0123/${random(24)}`, 'https://hooks.slack.com/services/'],
  ])('is masked as a %s', (kind, key, lead) => {
    expect(maskKeyShapes(`a("${lead}${key}");`)).toBe(`a("${lead}[*** ${kind}]");`);
    expect(JSON.parse(maskKeyShapes(JSON.stringify(`a\n${lead}${key}`)))).toBe(`a\n${lead}[*** ${kind}]`);
  });

  test('that is private goes whole, however it is written and wherever a hunk cuts it', () => {
    const lines = String(PEM).split('\n');
    const texts = [
      String(PEM),
      JSON.stringify({ key: PEM }),
      lines.map((line) => `  "${line}\\n" +`).join('\n'),
      lines.slice(0, 5).join('\n'),
      lines.slice(-6).join('\n'),
    ];
    for (const text of texts) {
      const masked = maskKeyShapes(text);
      expect(BODY.filter((line) => line.length >= 40 && masked.includes(line))).toEqual([]);
      expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    }
    expect(JSON.parse(maskKeyShapes(texts[1])).key).toContain('[*** private key]\n');
  });

  test('is not seen in names, placeholders and code that handles keys', () => {
    const text = `class="sk-fading-circle-large-spinner" npm_config_local_prefix_v2 AKIAIOSFODNN7EXAMPLE
      postgres://user:password@db http://host:8080?email=a@b.example
      if (text.startsWith('-----BEGIN RSA PRIVATE KEY-----')) return parseTraditionalPrivateKey(text);`;
    expect(maskKeyShapes(text)).toBe(text);
  });
});

async function project(files: Record<string, string>) {
  const world = await createWorld(undefined, { vendors: false });
  world.put(world.repo, files);
  forgetRecent();
  return world;
}

test('secret files are found at any depth, through links and under a filter, less what is revealed', async () => {
  const world = await project({
    'a/b/.env': 'A=1\n',
    '.env/bin/python': 'a virtual environment',
    'tls/server.pem': String(PEM),
    'tls/site.pem': '-----BEGIN CERTIFICATE-----\n',
    'settings.txt': 'A=1\n',
    'vault.yaml': 'a: 1\n',
    '.gitattributes': 'vault.yaml filter=x\n',
    'fixtures/.env': 'A=1\n',
    'fixtures/own.txt': '',
  });
  world.put(world.root, { 'other/.env': 'A=1\n' });
  world.git('config', 'filter.x.clean', 'rev');
  symlinkSync('settings.txt', join(world.repo, 'prod.env'));
  symlinkSync('../other/.env', join(world.repo, 'notes.txt'));
  symlinkSync('src/sum.js', join(world.repo, 'code.env'));
  const secrets = new SecretFiles(['own.txt', '!fixtures'], [join(world.repo, 'src')]);
  const found = secrets.existing().paths.map((path) => relative(world.repo, path));
  const expected = ['../other/.env', 'a/b/.env', 'fixtures/own.txt', 'settings.txt', 'tls/server.pem', 'vault.yaml'];
  expect(found.sort()).toEqual(expected);
  expect([...expected, 'notes.txt'].filter((path) => !secrets.has(join(world.repo, path)))).toEqual([]);
  expect(['src/sum.js', 'tls/site.pem', 'fixtures/.env'].filter((path) => secrets.has(join(world.repo, path)))).toEqual(
    [],
  );
});

test.each(['utf8', 'utf16le'] as const)(
  "the project's passwords are masked, and its settings are not: %s",
  async (encoding) => {
    const env = `\ufeffDB_PASSWORD="plum tree 77"\r\nexport DATABASE_URL=mysql://app:pear-42@db.internal:3306/app\r
PORT=31337\r\nAUTH_HOST=login.internal\r\nJWT_EXPIRES_IN=30days\r\nPG_PASSWORD=postgres\r\nAPI_KEY=put-yours-here1\r\n`;
    const world = await project({ 'api/.env.example': 'API_KEY=put-yours-here1\n' });
    world.put(world.repo, { 'api/.env': Buffer.from(env, encoding) });
    const settings = 'db.internal 31337 login.internal 30days postgres put-yours-here1';
    expect(redactorFor({ cwd: world.repo }).text(`plum tree 77, pear-42, ${settings}`)).toBe(`***, ***, ${settings}`);
  },
);
