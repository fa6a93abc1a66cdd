// A stored sample would hold the starter's 33 MB twice. Git has them already, so the sample only names them.
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { Message } from '../src/core/ports/log.js';
import { chunksOf } from '../src/train/models/chunks.js';

const HOLLOW = "x'00'";

function chunksIn(starter: string): Message[] {
  const encoder = readdirSync(join(starter, 'encoder')).map((name) => join('encoder', name));
  return ['weights.bin.gz', ...encoder].flatMap((name) => chunksOf(readFileSync(join(starter, name))));
}

/** Takes the starter's bytes out of the sample's log and model folder. */
export function leaveOutStarter(sample: string, starter: string): void {
  const log = new DatabaseSync(join(sample, 'data/log.sqlite'));
  const hollow = log.prepare(`UPDATE records SET value = ${HOLLOW} WHERE value = ?`);
  for (const { value } of chunksIn(starter)) hollow.run(value);
  log.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  log.close();
  rmSync(join(sample, 'model/encoder'), { recursive: true });
}

/** `starter` must be the folder that the sample was stored with. */
export function putBackStarter(sample: string, starter: string): void {
  const log = new DatabaseSync(join(sample, 'data/log.sqlite'));
  const fill = log.prepare(`UPDATE records SET value = ? WHERE key = CAST(? AS BLOB) AND value = ${HOLLOW}`);
  for (const { key, value } of chunksIn(starter)) fill.run(value, key);
  const isWhole = !log.prepare(`SELECT 1 FROM records WHERE value = ${HOLLOW}`).get();
  log.close();
  if (!isWhole)
    throw new Error("The starter has changed: copy its former folder beside the release's sample");
  cpSync(join(starter, 'encoder'), join(sample, 'model/encoder'), { recursive: true });
}
