import { fileBytes } from './ladybug-database.js';

/** Each column that a write updates holds about 26 KiB, however little it adds to the log. */
const MOST_WRITES = 500;
/** An updated value holds ten times its size in the log in the pool, and more outside it. New rows hold little. */
const MOST_UPDATES = 30_000;
/** A checkpoint takes longer as the file grows, however few rows are new. So the log may grow as large as the file. */
const LOG_BYTES = { least: 4 * 2 ** 20, most: 64 * 2 ** 20 };

/** Says when to checkpoint the database at `path`, which empties its log and frees the memory that changes hold. */
export class CheckpointClock {
  private writes = 0;
  private updates = 0;

  constructor(private readonly path: string) {}

  /** Notes a statement that runs once for each of `rows`. */
  count(cypher: string, rows: number): void {
    const assignments = cypher.split(' SET ')[1];
    if (assignments) this.updates += rows * assignments.split(',').length;
  }

  dueBeforeWrite(): boolean {
    if (++this.writes < MOST_WRITES && this.updates < MOST_UPDATES && !this.logIsFull()) return false;
    this.writes = this.updates = 0;
    return true;
  }

  private logIsFull(): boolean {
    const room = Math.min(Math.max(fileBytes(this.path), LOG_BYTES.least), LOG_BYTES.most);
    return fileBytes(`${this.path}.wal`) >= room;
  }
}
