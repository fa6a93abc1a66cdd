import { Database } from '@ladybugdb/core';

/** Left alone, LadybugDB takes 80% of the memory for its pool and reserves 8 TiB of address space. */
const BUFFER_POOL_BYTES = 512 * 2 ** 20;
const MAX_DATABASE_BYTES = 64 * 2 ** 30;

/** The file is opened, or created, on first use. */
export function ladybugDatabase(path: string): Database {
  const [compress, readOnly] = [true, false];
  // `CheckpointClock` says when.
  const [autoCheckpoint, checkpointAt] = [false, undefined];
  // A process that is killed leaves half a transaction at the end of its log. That is no reason to refuse the rest.
  const refuseTornLog = false;
  return new Database(
    path,
    BUFFER_POOL_BYTES,
    compress,
    readOnly,
    MAX_DATABASE_BYTES,
    autoCheckpoint,
    checkpointAt,
    refuseTornLog,
  );
}
