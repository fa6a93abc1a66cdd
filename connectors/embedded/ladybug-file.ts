import { setImmediate } from 'node:timers/promises';
import type { Database } from '@ladybugdb/core';
import type { Logger } from '../../src/core/ports/logger.js';
import { CheckpointClock } from './ladybug-checkpoints.js';
import { Compactor } from './ladybug-compactor.js';
import { LadybugConnection } from './ladybug-connection.js';
import { ladybugDatabase, type Purpose } from './ladybug-database.js';
import { rewriteDatabase } from './ladybug-rewrite.js';
import { BulkInserter, RowWriter, type Inserter } from './ladybug-tables.js';

export const IN_MEMORY = ':memory:';
/** A connection frees no prepared statement, and keeps plans that suited the tables while they were small. */
const USES_OF_A_CONNECTION = 50;
/** Fewer cost less one by one than the checkpoint that must follow a bulk load. */
const LEAST_IN_BULK = 3000;

/** What one transaction of LadybugDB's is to do. */
export interface Load {
  /** How many rows it inserts, how many values it sets, and which tables of typed edges it changes. */
  size: { rows: number; values: number; types: string[] };
  /** After a crash, this may have lasted without the rest. It must be safe to repeat. */
  change(rows: RowWriter): Promise<void>;
  /** This lasts whole or not at all. */
  insert(inserter: Inserter): Promise<void>;
}

/** The open database, and its upkeep. */
export class LadybugFile {
  #connection: LadybugConnection;
  #uses = 0;
  #mayCopy: boolean;
  readonly #clock: CheckpointClock;
  readonly #compactor: Compactor;

  constructor(
    readonly path: string,
    private database: Database,
    logger: Logger,
  ) {
    this.#connection = new LadybugConnection(database);
    this.#mayCopy = path !== IN_MEMORY;
    this.#clock = new CheckpointClock(path);
    this.#compactor = new Compactor(path, logger);
  }

  /** It serves until the next call of any method here. */
  get connection(): LadybugConnection {
    return this.#connection;
  }

  /** Comes between transactions. */
  async renew(): Promise<void> {
    if (++this.#uses % USES_OF_A_CONNECTION) return;
    await this.#connection.close();
    this.#connection = new LadybugConnection(this.database);
  }

  /** Once this has returned, the load lasts. If it throws, the database is as after a crash. */
  async load(load: Load): Promise<void> {
    const isDue = this.#clock.isDueAfter(load.size) || load.size.rows >= LEAST_IN_BULK;
    const [connection, inBulk] = [this.#connection, isDue && this.#mayCopy];
    const rows = new RowWriter(connection);
    try {
      await connection.transaction('WRITE', async () => {
        await load.change(rows);
        await load.insert(inBulk ? new BulkInserter(connection, this.path) : rows);
      });
      if (isDue) await this.#checkpoint();
    } catch (error) {
      // Whatever `COPY` has refused, a row at a time may do.
      if (inBulk) this.#mayCopy = false;
      throw error;
    }
  }

  /** Leaves no byte of a deleted row. */
  rewrite(): Promise<void> {
    return this.reopen(() => rewriteDatabase(this.path));
  }

  /** In one transaction, with the room that statements over whole tables need. */
  async atOnce(statements: string[]): Promise<void> {
    await this.reopen(undefined, 'for a whole copy');
    await this.#connection.runAll(statements);
    await this.#checkpoint();
  }

  async reopen(meanwhile?: () => Promise<void>, purpose?: Purpose): Promise<void> {
    if (this.path === IN_MEMORY) return;
    await this.close();
    try {
      await meanwhile?.();
    } finally {
      this.database = ladybugDatabase(this.path, purpose);
      this.#connection = new LadybugConnection(this.database);
    }
  }

  async close(): Promise<void> {
    await this.#connection.close();
    await this.database.close();
  }

  async #checkpoint(): Promise<void> {
    if (this.path === IN_MEMORY) return;
    // Both the load and this hold up the event loop.
    await setImmediate();
    this.#connection.runSync('CHECKPOINT');
    this.#clock.reset();
    // Nothing else empties its pool of pages, which would grow with the graph.
    await this.reopen();
    await this.#compactor.compactIfDue(this.#connection, () => this.rewrite());
  }
}
