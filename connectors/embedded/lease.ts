import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { CypherGraph } from '../cypher/cypher-graph.js';
import { tryLock, type FolderLock } from './folder-lock.js';

/** It stays open this long after any call, for the next one. After that it looks this often whether another wants it. */
const LINGER_MS = 50;
/** Another who wants it gets it after this long even between calls, and has a while to take it. */
const [TURN_MS, YIELD_MS] = [2000, 100];

interface Held {
  graph: CypherGraph;
  lock: FolderLock;
  turnEnds: number;
  keptUntil: number;
}

/** A reader's hold on a graph that has no owner. Opening one costs more than most calls. */
export class Lease {
  readonly #queue = new PQueue({ concurrency: 1 });
  #held?: Held;
  #timer?: NodeJS.Timeout;
  /** What a failed close leaves, the next to open the graph recovers. */
  readonly #giveUp = (): void => void this.end().catch(() => undefined);

  constructor(
    private readonly dataDir: string,
    private readonly open: () => Promise<CypherGraph>,
  ) {}

  /** Undefined if another has the lock. The graph then stays open for `keepMs`, unless another wants it. */
  use<T>(work: (graph: CypherGraph) => Promise<T>, keepMs = 0): Promise<{ result: T } | undefined> {
    return this.#queue.add(async () => {
      clearTimeout(this.#timer);
      if (this.#held && performance.now() > this.#held.turnEnds && this.#held.lock.isWanted())
        await this.#leave().then(() => sleep(YIELD_MS));
      const held = (this.#held ??= await this.#enter());
      if (!held) return undefined;
      try {
        const result = await work(held.graph);
        held.keptUntil = Math.max(held.keptUntil, performance.now() + keepMs);
        return { result };
      } catch (error) {
        // Some failures last until the graph is opened again.
        held.keptUntil = 0;
        throw error;
      } finally {
        this.#linger(held);
      }
    });
  }

  end(): Promise<void> {
    return this.#queue.add(() => this.#leave());
  }

  #linger(held: Held): void {
    this.#timer = setTimeout(() => {
      if (performance.now() > held.keptUntil || held.lock.isWanted()) this.#giveUp();
      else this.#linger(held);
    }, LINGER_MS).unref();
  }

  async #enter(): Promise<Held | undefined> {
    const lock = tryLock(this.dataDir);
    if (!lock) return undefined;
    try {
      const graph = await this.open();
      process.once('beforeExit', this.#giveUp);
      return { lock, graph, turnEnds: performance.now() + TURN_MS, keptUntil: 0 };
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  async #leave(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    clearTimeout(this.#timer);
    process.off('beforeExit', this.#giveUp);
    await held?.graph.close().finally(() => held.lock.release());
  }
}
