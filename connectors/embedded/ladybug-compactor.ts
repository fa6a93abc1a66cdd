import { statfsSync, statSync } from 'node:fs';
import type { Logger } from '../../src/core/ports/logger.js';
import type { LadybugConnection } from './ladybug-connection.js';
import { isMostlyDeleted } from './ladybug-rewrite.js';

/** Writes wait for each try. */
const RETRY_MS = 60 * 60_000;
/** For the copy, and the tables on their way to it. */
const ROOM_FACTOR = 4;

/** Gives back the room of deleted rows. A failure leaves the graph whole, so it is told and the writes go on. */
export class Compactor {
  #notBefore = 0;

  constructor(
    private readonly path: string,
    private readonly logger: Logger,
  ) {}

  /** The database must just have been checkpointed. */
  async compactIfDue(connection: LadybugConnection, rewrite: () => Promise<void>): Promise<void> {
    if (Date.now() < this.#notBefore || !(await isMostlyDeleted(connection))) return;
    try {
      this.#assertRoom();
      await rewrite();
    } catch (error) {
      this.#notBefore = Date.now() + RETRY_MS;
      const { message, cause } = error as Error & { cause?: Error };
      this.logger.warn(
        `Cannot compact ${this.path}: ${cause?.message ?? message}. ` +
          'The graph is whole, but its file keeps its deleted rows. The next try is in an hour',
      );
    }
  }

  #assertRoom(): void {
    const { bavail, bsize } = statfsSync(this.path);
    const needed = ROOM_FACTOR * statSync(this.path).size;
    if (bavail * bsize < needed)
      throw new Error(`it needs ${Math.ceil(needed / 2 ** 20)} MiB free on its disk`);
  }
}
