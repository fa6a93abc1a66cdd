import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { digest } from '../../src/core/identity.js';
import type { Database } from '../embedded/sqlite.js';

function hashOfEntities(db: Database): string {
  const hash = createHash('sha256');
  // Only exports read what is left out, and older indexes of the same dump lack it.
  const rows = db.prepare("SELECT json_remove(json, '$.deprecated') AS json FROM entities ORDER BY rowid");
  for (const { json } of rows.iterate()) hash.update((json as string).replace(/,"unread":\[[^\]]*\]/g, ''));
  return digest(hash.digest());
}

/**
 * A hash of what an index holds, which is the same for every copy of a dump, however it is packed. It takes a read of
 * the whole index, so it is kept in a file beside it, under the `fingerprint` of that build.
 */
export function identityOf(db: Database, fingerprint: string): string {
  const [path, key] = [`${db.location()}.identity`, digest(fingerprint)];
  const [, keptKey, kept] =
    /^(\w{32}) (\w{32})$/.exec(existsSync(path) ? readFileSync(path, 'utf8') : '') ?? [];
  if (kept && keptKey === key) return kept;
  const identity = hashOfEntities(db);
  try {
    writeFileSync(path, `${key} ${identity}`);
  } catch {
    // Workers may share an index in a folder that they can only read.
  }
  return identity;
}
