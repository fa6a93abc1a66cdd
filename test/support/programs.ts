import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheFolder } from '../../connectors/files/folders.js';

/** A program's path, if it is installed or `.ci/run` has unpacked it. In CI it must be. */
export function program(name: string) {
  const folders = [...process.env.PATH!.split(delimiter), cacheFolder('prometheus', 'usr', 'bin')];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path && process.env.CI === 'true') throw new Error(`CI must run every test, and lacks ${name}`);
  if (!path) console.warn(`Left out: the tests that need ${name}.`);
  return path;
}
