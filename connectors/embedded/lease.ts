import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { CypherGraph } from '../cypher/cypher-graph.js';
import { tryLock, type FolderLock } from './folder-lock.js';

/** Opening a graph costs more than most calls, so it stays open this long for the next one. */
const LINGER_MS = 50;
/** After this long it is given up even so, for long enough that another who waits can take it. */
const [LONGEST_MS, YIELD_MS] = [2000, 100];

/** A reader's brief hold on a graph that has no owner. */
export class Lease {
  readonly #queue = new PQueue({ concurrency: 1 });
  #held?: { graph: CypherGraph; lock: FolderLock; until: number };
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly dataDir: string,
    private readonly open: () => Promise<CypherGraph>,
  ) {}

  /** Undefined if another has the lock. */
  use<T>(work: (graph: CypherGraph) => Promise<T>): Promise<{ result: T } | undefined> {
    return this.#queue.add(async () => {
      clearTimeout(this.#timer);
      if (this.#held && performance.now() > this.#held.until) await this.#leave().then(() => sleep(YIELD_MS));
      this.#held ??= await this.#enter();
      if (!this.#held) return undefined;
      try {
        return { result: await work(this.#held.graph) };
      } finally {
        // What a failed close leaves, the next to open the graph recovers.
        this.#timer = setTimeout(() => void this.end().catch(() => undefined), LINGER_MS);
      }
    });
  }

  end(): Promise<void> {
    return this.#queue.add(() => this.#leave());
  }

  async #enter(): Promise<{ graph: CypherGraph; lock: FolderLock; until: number } | undefined> {
    const lock = tryLock(this.dataDir);
    try {
      return lock && { lock, graph: await this.open(), until: performance.now() + LONGEST_MS };
    } catch (error) {
      lock?.release();
      throw error;
    }
  }

  async #leave(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    clearTimeout(this.#timer);
    await held?.graph.close().finally(() => held.lock.release());
  }
}
