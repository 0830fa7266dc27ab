import { spawnSync } from 'node:child_process';
import { readIfThere } from '../process/namespaces';

/** The TCP ports on which this machine's servers listen now. */
export function listeningPorts(): number[] {
  if (process.platform === 'linux') {
    const table = readIfThere('/proc/net/tcp') + readIfThere('/proc/net/tcp6');
    return [...new Set(table.match(/(?<=:)[0-9A-F]{4}(?= \S+ 0A )/g))].map((port) => Number.parseInt(port, 16));
  }
  const { stdout } = spawnSync('/usr/sbin/netstat', ['-an', '-p', 'tcp'], { encoding: 'utf8', timeout: 20_000 });
  return [...new Set(stdout?.match(/(?<=\.)\d+(?= +\S+ +LISTEN)/g))].map(Number);
}
