import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { CorpusRecord } from '../../src/evaluate/corpus-record.js';
import { UsageError } from '../../src/core/ports/errors.js';
import { assertReadable, readBytes } from './bytes.js';
import { readLines } from './lines.js';

function recordOf(json: string, where: string): CorpusRecord {
  try {
    return { json: JSON.parse(json), where };
  } catch {
    throw new UsageError(`${where} is not valid JSON`);
  }
}

/** A file that is one JSON value. */
export async function readJson(path: string): Promise<CorpusRecord> {
  return recordOf(await text(readBytes(path)), path);
}

export async function readJsonLines(path: string): Promise<CorpusRecord[]> {
  const records: CorpusRecord[] = [];
  for await (const { number, text, truncated, garbled } of readLines(path)) {
    const where = `${path} line ${number}`;
    if (truncated) throw new UsageError(`${where} is too long: write one record a line`);
    if (garbled) throw new UsageError(`${where} is not UTF-8 text: save the file as UTF-8`);
    records.push(recordOf(text, where));
  }
  if (!records.length) throw new UsageError(`${path} is empty`);
  return records;
}

export const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** A folder's files of JSON lines, plain or packed, or only the one called `stem`. A file stands for itself. */
export function jsonLinesIn(path: string, stem = ''): string[] {
  if (!isFolder(path)) {
    assertReadable(path);
    if (!stem) return [path];
    throw new UsageError(`${path} must be the folder that holds ${stem}.jsonl`);
  }
  const names = readdirSync(path).filter(
    (name) =>
      (!stem || name.toLowerCase().startsWith(`${stem}.jsonl`)) && /\.jsonl(\.gz|\.bz2)?$/i.test(name),
  );
  if (!names.length) throw new UsageError(`${path} holds no ${stem || '*'}.jsonl or ${stem || '*'}.jsonl.gz`);
  // A file that was unpacked beside itself counts once.
  const unpacked = new Map(names.sort().map((name) => [name.replace(/\.(gz|bz2)$/i, ''), name]));
  return [...unpacked.values()].map((name) => join(path, name));
}
