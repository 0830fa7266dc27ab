// Injects the one-file bundle into a copy of this Node: https://nodejs.org/api/single-executable-applications.html
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { inject } from 'postject';

const executable = `build/cli-agents${process.platform === 'win32' ? '.exe' : ''}`;
const [configPath, blobPath] = ['build/binary/sea.json', 'build/binary/sea.blob'];
const codesign = (...args) => process.platform === 'darwin' && execFileSync('codesign', [...args, executable]);

const config = {
  main: 'build/binary/cli.cjs',
  output: blobPath,
  useCodeCache: true,
  disableExperimentalSEAWarning: true,
};
writeFileSync(configPath, JSON.stringify(config));
execFileSync(process.execPath, ['--experimental-sea-config', configPath]);

rmSync(executable, { force: true });
copyFileSync(process.execPath, executable);
chmodSync(executable, 0o755);
codesign('--remove-signature');
await inject(executable, 'NODE_SEA_BLOB', readFileSync(blobPath), {
  sentinelFuse: 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2',
  machoSegmentName: 'NODE_SEA',
});
codesign('--sign', '-');
console.log(executable);
