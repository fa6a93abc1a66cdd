import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function run(command: string, args: string[], cwd: string): void {
  const { status, error } = spawnSync(command, args, { cwd, stdio: ['ignore', 2, 2] });
  if (status !== 0)
    throw new Error(`"${command} ${args.join(' ')}" failed: ${error?.message ?? 'see above'}`);
}

/** Installs an npm package in a folder of its own, without running its scripts. */
export function installPackage(home: string, name: string, version: string): void {
  mkdirSync(home, { recursive: true });
  const manifest = { private: true, dependencies: { [name]: version } };
  writeFileSync(join(home, 'package.json'), JSON.stringify(manifest));
  run('npm', ['install', '--ignore-scripts', '--loglevel=error'], home);
}
