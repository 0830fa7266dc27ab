import type { World } from '../tests/support/plain-world';

/** Secrets that each call must hide, as most projects have. */
export const addSecrets = (world: World): void =>
  world.put(world.repo, {
    '.gitignore': '.env\n*.tfvars\n',
    '.env': 'DB_PASSWORD=made-up-77\n',
    'infra/prod.tfvars': '',
  });

/** Commits this many small files, a hundred to a folder. */
export async function fillRepository(world: World, amount: number): Promise<void> {
  for (let folder = 0; folder < amount / 100; folder++) {
    const files = Array.from({ length: 100 }, (_, file) => [
      `lib/${folder % 30}/${folder}/${file}.js`,
      `// ${folder} ${file}\n`,
    ]);
    world.put(world.repo, Object.fromEntries(files));
  }
  const committing = 'git -c core.bigFileThreshold=0 add . && git -c gc.auto=0 commit -qm "many files" && git gc -q';
  const { code, stderr } = await world.run('sh', ['-c', committing], { limitMs: 600_000 });
  if (code !== 0) throw new Error(stderr);
}
