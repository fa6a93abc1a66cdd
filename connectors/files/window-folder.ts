import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { readdir, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { attempt } from 'es-toolkit/util/attempt';
import type { PageRef } from '../../schemas/version.js';
import { digest } from '../../src/core/identity.js';
import { sum } from '../../src/core/lists.js';
import type { PurgeableCache } from '../../src/core/ports/purgeable-cache.js';
import type { WindowCache } from '../../src/core/ports/window-cache.js';
import { pageKey } from '../../src/core/version.js';

/** About a thousand long articles. */
const MOST_BYTES = 2 * 2 ** 30;
/** Of the room that the disk has for it, so that it is never what fills a disk. */
const DISK_SHARE = 0.25;
/** It is trimmed each time that this share of its limit has been written. */
const SLACK = 1 / 32;

/** A file for each page. Processes may share it, and a file that is missing, damaged or can't be written costs only time. */
export class WindowFolder<Windows> implements WindowCache<Windows>, PurgeableCache {
  /** The bytes that may be written before it is trimmed. */
  #allowance = 0;
  #isTrimming = false;
  /** Files are written here and then moved, so that nobody reads half of one. */
  readonly #partial: string;

  /** What another `release` wrote is not read. */
  constructor(
    readonly path: string,
    readonly release: string,
    private readonly mostBytes = MOST_BYTES,
  ) {
    this.#partial = join(path, 'partial');
  }

  get(page: string): Windows | undefined {
    const [, kept] = attempt(() => deserialize(readFileSync(this.#fileOf(page))) as [string, Windows]);
    return kept?.[0] === this.release ? kept[1] : undefined;
  }

  set(page: string, windows: Windows): void {
    const bytes = serialize([this.release, windows]);
    const partial = join(this.#partial, `${digest(page)}.${process.pid}`);
    attempt(() => {
      mkdirSync(this.#partial, { recursive: true });
      writeFileSync(partial, bytes);
      renameSync(partial, this.#fileOf(page));
    });
    this.#allowance -= bytes.length;
    if (this.#allowance >= 0 || this.#isTrimming) return;
    this.#isTrimming = true;
    void this.#trim()
      .catch(() => undefined)
      .finally(() => (this.#isTrimming = false));
  }

  /** With what a killed process left half written. */
  forget(page: PageRef): void {
    const [key, [, names]] = [pageKey(page), attempt(() => readdirSync(this.#partial))];
    for (const name of names ?? [])
      if (name.startsWith(digest(key))) rmSync(join(this.#partial, name), { force: true });
    rmSync(this.#fileOf(key), { force: true });
  }

  #fileOf(page: string): string {
    return join(this.path, digest(page));
  }

  /** Deletes the oldest. There may be tens of thousands of files, so it leaves the event loop free. */
  async #trim(): Promise<void> {
    const files: { file: string; size: number; written: number }[] = [];
    for (const name of await readdir(this.path, { recursive: true })) {
      const file = join(this.path, name);
      const stats = await stat(file).catch(() => undefined);
      if (stats?.isFile()) files.push({ file, size: stats.size, written: stats.mtimeMs });
    }
    const { bavail, bsize } = await statfs(this.path);
    let room = Math.min(this.mostBytes, DISK_SHARE * (bavail * bsize + sum(files.map(({ size }) => size))));
    this.#allowance = SLACK * room;
    for (const { file, size } of files.sort((a, b) => b.written - a.written))
      if ((room -= size) < 0) await rm(file, { force: true });
  }
}
