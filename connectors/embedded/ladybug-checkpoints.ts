import { fileBytes } from './ladybug-database.js';

/** Each column that a load updates holds about 26 KiB, however little it adds to the log. */
export const MOST_LOADS = 200;
/** An updated value holds ten times its size in the log in the pool, and more outside it. New rows hold little. */
export const MOST_VALUES = 30_000;
/** Each table of edges that has changed holds 8 MiB or more. */
export const MOST_TYPES = 8;
const MOST_LOG_BYTES = 8 * 2 ** 20;

/** Says when to checkpoint the database at `path`, which empties its log and frees the memory that changes hold. */
export class CheckpointClock {
  #since = { loads: 0, values: 0, types: new Set<string>() };

  constructor(private readonly path: string) {}

  isDueAfter({ values, types }: { values: number; types: string[] }): boolean {
    const since = this.#since;
    since.loads++;
    since.values += values;
    for (const type of types) since.types.add(type);
    return (
      since.loads >= MOST_LOADS ||
      since.values >= MOST_VALUES ||
      since.types.size >= MOST_TYPES ||
      fileBytes(`${this.path}.wal`) >= MOST_LOG_BYTES
    );
  }

  reset(): void {
    this.#since = { loads: 0, values: 0, types: new Set() };
  }
}
