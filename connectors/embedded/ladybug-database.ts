import { statSync } from 'node:fs';
import { totalmem } from 'node:os';
import { Database } from '@ladybugdb/core';
import { UsageError } from '../../src/core/ports/errors.js';
import { addressSpaceLimit } from '../address-space.js';

/** Left alone, LadybugDB takes 80% of the memory for its pool and reserves 8 TiB of address space. */
const LARGEST = { pool: 512 * 2 ** 20, database: 64 * 2 ** 30 };
/** The largest file is mapped whole at the start, and must be a power of two. */
const MAX_DATABASE_BYTES = Math.min(LARGEST.database, 2 ** Math.floor(Math.log2(addressSpaceLimit() / 3)));
/** A copy holds a whole table's keys or edges at once. It takes only what it needs. */
const POOL_BYTES = { 'for use': LARGEST.pool, 'for a whole copy': Math.max(LARGEST.pool, totalmem() / 2) };
export type Purpose = keyof typeof POOL_BYTES;
/** For the checkpoint of what is written already. */
const SPARE_BYTES = Math.min(MAX_DATABASE_BYTES / 4, 2 ** 30);

export function fileBytes(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

function assertFits(path: string, bytes: number): void {
  if (fileBytes(path) <= bytes) return;
  const advice =
    MAX_DATABASE_BYTES < LARGEST.database
      ? 'under this limit on address space: raise "ulimit -v", and start again'
      : 'in the embedded store: go on with --neo4j';
  throw new UsageError(`The graph ${path} has outgrown its room ${advice}. Nothing is lost`);
}

/** Stops the graph from growing while it can still be checkpointed, read and purged. */
export function assertRoomToGrow(path: string): void {
  assertFits(path, MAX_DATABASE_BYTES - SPARE_BYTES);
}

/** The file is opened, or created, on first use. */
export function ladybugDatabase(path: string, purpose: Purpose = 'for use'): Database {
  assertFits(path, MAX_DATABASE_BYTES);
  const [compress, readOnly] = [true, false];
  // `CheckpointClock` says when.
  const [autoCheckpoint, checkpointAt] = [false, undefined];
  // A process that is killed leaves half a transaction at the end of its log. That is no reason to refuse the rest.
  const refuseTornLog = false;
  return new Database(
    path,
    Math.min(POOL_BYTES[purpose], MAX_DATABASE_BYTES / 2),
    compress,
    readOnly,
    MAX_DATABASE_BYTES,
    autoCheckpoint,
    checkpointAt,
    refuseTornLog,
  );
}
