import { readFileSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';

/** Linux's USER_HZ. */
const TICKS_A_SECOND = 100;

export const MACHINE = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;

/** One row of a table. The first row's keys name the columns. */
export type Figures = Record<string, string | number>;

export function markdownTable(rows: Figures[]): string {
  const names = Object.keys(rows[0] ?? {});
  return [names, names.map(() => '---'), ...rows.map((row) => names.map((name) => row[name]))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

export const mebibytes = (bytes: number): number => Math.round(bytes / 2 ** 20);

/** The user and system time of a process so far. Only on Linux. */
export function cpuSeconds(pid: number): number {
  // The command's name, in brackets, may hold spaces.
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

/** The milliseconds of the clock, of this process's CPU, and on Linux of the server's. */
export function clocks(pid?: number): Record<'wall' | 'node' | 'server', number> {
  const { user, system } = process.cpuUsage();
  const server = pid && process.platform === 'linux' ? 1000 * cpuSeconds(pid) : 0;
  return { wall: performance.now(), node: (user + system) / 1000, server };
}

/** The folder may be in use, so what goes missing counts as nothing. */
export async function folderBytes(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const files = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => ({ size: 0 }))));
  return sumBy(files, ({ size }) => size);
}
