import { LRUCache } from 'lru-cache';
import { forgettable } from '../../src/core/memo.js';
import { composed } from '../../src/core/unicode.js';
import type { Database } from '../embedded/sqlite.js';

/** Gives the answers to those of the keys that have one, in the keys' order. Callers must not change an answer. */
export type LookUp<Answer> = (keys: Iterable<string>) => Map<string, Answer>;

/** In characters. A page's next revision asks what this one did, and other pages share its commonest links. */
const REMEMBERED = { maxSize: 4_000_000, eachEntry: 100 };

/** Runs `select`, which names its key `wanted.value`, on a database that never changes: one query for all new keys. */
export function lookUpOf<Answer>(
  db: Database,
  select: string,
  read: (text: string) => Answer,
): LookUp<Answer> {
  // Only answers become rows, since most names have none and a row is costly.
  const statement = db.prepare(
    `WITH answers AS MATERIALIZED (SELECT wanted.key AS number, (${select}) AS text FROM json_each(?) AS wanted)
     SELECT number, text FROM answers WHERE text IS NOT NULL`,
  );
  const known = forgettable(new LRUCache<string, { answer?: Answer }>({ maxSize: REMEMBERED.maxSize }));
  return (keys) => {
    const entries: [string, { answer?: Answer } | undefined][] = [];
    for (const key of keys) entries.push([key, known.get(key)]);
    const missing = entries.filter(([, held]) => !held);
    const rows = missing.length ? statement.all(JSON.stringify(missing.map(([key]) => composed(key)))) : [];
    const texts = new Map(
      (rows as { number: number; text: string }[]).map(({ number, text }) => [number, text]),
    );
    missing.forEach((entry, number) => {
      const [[key], text] = [entry, texts.get(number)];
      entry[1] = text ? { answer: read(text) } : {};
      known.set(key, entry[1], { size: REMEMBERED.eachEntry + key.length + (text?.length ?? 0) });
    });
    const answers = new Map<string, Answer>();
    for (const [key, held] of entries) if (held?.answer !== undefined) answers.set(key, held.answer);
    return answers;
  };
}
