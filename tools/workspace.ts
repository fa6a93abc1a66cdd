import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { omitBy } from 'es-toolkit';

/** Found by name, since a tool runs from `dist` and its tests do not. */
const ROOT = dirname(createRequire(import.meta.url).resolve('factstream/package.json'));

export const inRepository = (...path: string[]): string => join(ROOT, ...path);

/** The command line's entry. */
export const FACTSTREAM = inRepository('dist/src/app/cli/main.js');

export const SAMPLE = {
  revisions: inRepository('sample/revisions.jsonl'),
  wikidata: inRepository('sample/wikidata.json'),
};

/** The environment, less the user's settings. */
export const CLEAN_ENV = omitBy(process.env, (_, name) => /^FACTSTREAM_(?!NATIVE_HOME)/.test(String(name)));

export const sampleLines = (name: string): string[] =>
  readFileSync(inRepository('sample', name), 'utf8').trim().split('\n');

export const jsonLines = (values: unknown[]): string =>
  values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** Lends `work` a temporary folder. */
export async function inScratch<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'factstream-tools-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
