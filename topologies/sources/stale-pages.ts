import { asyncScheduler, concatAll, defer, type MonoTypeOperatorFunction, type Observable } from 'rxjs';
import type { Graph, PageHead, StalePage } from '../../src/core/ports/graph.js';
import { pageKey } from '../../src/core/version.js';
import type { ModelRegistry } from '../../src/train/models/registry.js';
import type { StreamEvent } from '../events.js';
import type { Ended } from '../operators/chain.js';
import { POSTPONE_MS, postponed, postponeOnFaults } from '../operators/postpone.js';
import { pause } from '../operators/sequence.js';
import { pull } from './pull.js';

const BATCH_PAGES = 16;
const IDLE_MS = 500;

/** The pages that an older model read. Those whose lookups keep failing keep their facts, and come after all the others. */
export class StalePages {
  /** The last fault of each postponed page. */
  readonly #faults = new Map<string, string>();
  #postponedAt = 0;
  /** How many pages were handed out since the postponed ones were last tried. */
  #taken = 0;

  constructor(
    private readonly ports: { graph: Graph; models: ModelRegistry },
    private readonly upstreamEnded: Ended,
  ) {}

  /** Completes when the upstream has ended and no page is stale. None is while the starter stands in for a retired model. */
  pull(work: (pages: StalePage[], epoch: number) => Observable<StreamEvent>): Observable<StreamEvent> {
    let isDone = false;
    // The query is part of the step, so it is repeated after an outage, in which a page may have been suppressed.
    const batch = defer(async () => {
      const ended = this.upstreamEnded();
      const { epoch, standsIn } = await this.ports.models.state();
      const pages = epoch && !standsIn ? await this.#next(epoch, ended) : [];
      isDone = ended && !pages.length;
      return pages.length ? work(pages, epoch) : isDone ? [] : pause(IDLE_MS);
    }).pipe(concatAll());
    return pull(
      async () => (isDone ? undefined : batch),
      (step) => [step],
    );
  }

  postponeOnFaults({ page }: PageHead): MonoTypeOperatorFunction<StreamEvent> {
    return postponeOnFaults((fault) => {
      this.#faults.set(pageKey(page), fault);
      this.#postponedAt = asyncScheduler.now();
      return postponed(pageKey(page), fault);
    });
  }

  /** Throws if only postponed pages are left and no more can come, since a run that ends must not seem to have read them. */
  async #next(epoch: number, ended: boolean): Promise<StalePage[]> {
    const stale = await this.ports.graph.stalePages(epoch, BATCH_PAGES + this.#faults.size);
    let pages = stale.filter(({ page }) => !this.#faults.has(pageKey(page)));
    // A server that answered for other pages may have been down only for a moment.
    const isDue = this.#taken > this.#faults.size || asyncScheduler.now() - this.#postponedAt >= POSTPONE_MS;
    if (!pages.length && isDue) {
      this.#faults.clear();
      [pages, this.#taken] = [stale, 0];
    }
    const [first] = stale.map(({ page }) => pageKey(page));
    if (ended && first && !pages.length) {
      const others = stale.length > 1 ? ` and ${stale.length - 1} more` : '';
      throw new Error(
        `Page ${first}${others} could not be read again: ${this.#faults.get(first)}. ` +
          'The earlier facts stand, and all else is done. Run the command again to finish',
      );
    }
    pages = pages.slice(0, BATCH_PAGES);
    this.#taken += pages.length;
    return pages;
  }
}
