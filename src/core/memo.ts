import { LRUCache } from 'lru-cache';

/** What one memo holds, counted in the characters of its keys: the prose of some twenty long articles. */
const CAPACITY = 1_000_000;
/** Charged for each entry, so that short keys are bounded in number too. */
const OVERHEAD = 20;

interface Cache {
  clear(): void;
}

const caches = new Set<WeakRef<Cache>>();
const collected = new FinalizationRegistry<WeakRef<Cache>>((cache) => caches.delete(cache));

/** Marks a cache that may hold a page's words, so that `forgetAll` reaches it. */
export function forgettable<Kind extends Cache>(cache: Kind): Kind {
  const reference = new WeakRef(cache);
  caches.add(reference);
  collected.register(cache, reference);
  return cache;
}

/** Empties this process's caches. They are kept by text and not by page, so no one page can be taken out. */
export function forgetAll(): void {
  for (const cache of caches) cache.deref()?.clear();
}

/**
 * The newest results of some work, by a key that holds all that decides each. Callers must not change one.
 * A failure is not remembered.
 */
export class Memo<Result> {
  readonly #results: LRUCache<string, { result: Result }>;

  constructor(capacity = CAPACITY) {
    this.#results = forgettable(
      new LRUCache({ maxSize: capacity, sizeCalculation: (_, key) => key.length + OVERHEAD }),
    );
  }

  get(key: string, work: (key: string) => Result): Result {
    const known = this.#results.get(key);
    if (known) return known.result;
    // V8 keeps a whole page alive for any slice of it. Joining makes a copy.
    const copy = ` ${key}`.slice(1);
    const result = work(copy);
    this.#results.set(copy, { result });
    if (result instanceof Promise) result.catch(() => this.#results.delete(copy));
    return result;
  }
}

/** A pure function of a text, which works only on texts that it has not seen lately. */
export function byText<Result>(
  work: (text: string) => Result,
  capacity = CAPACITY,
): (text: string) => Result {
  const memo = new Memo<Result>(capacity);
  return (text) => memo.get(text, work);
}

/** The same, for as long as an object lives that never changes. */
export function byIdentity<Key extends object, Result extends NonNullable<unknown>>(
  work: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => results.get(key) ?? results.set(key, work(key)).get(key)!;
}

let lastSerial = 0;

/** Stands for an object in a memo's key. */
export const serialOf = byIdentity<object, number>(() => ++lastSerial);
