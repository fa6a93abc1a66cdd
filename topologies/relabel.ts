import { intersection } from 'es-toolkit/array/intersection';
import { asyncScheduler, concatMap, defer, filter, map, mergeAll, pipe, type Observable } from 'rxjs';
import { range } from '../src/core/lists.js';
import type { StoredPage } from '../src/core/ports/graph.js';
import type { Checkpoints } from '../src/core/ports/local-state.js';
import { BUILDERS } from '../src/core/ports/log.js';
import { pageKey } from '../src/core/version.js';
import { pageNodeId } from '../src/graph/page-nodes.js';
import { restatePages } from '../src/graph/review/restate.js';
import { recordAt } from '../src/log/record-at.js';
import type { BuildPorts } from './build.js';
import type { StreamEvent } from './events.js';
import type { Ended } from './operators/chain.js';
import { POSTPONE_MS, postponed, postponeOnFaults } from './operators/postpone.js';
import { deferSequence, sequence, type Step } from './operators/sequence.js';
import { consume } from './sources/consume.js';
import { applyVerdict, type AppliedVerdict } from './stages/apply-verdict.js';
import { relabelPages } from './stages/relabel-pages.js';

/**
 * [verdicts] ▶ the stored pages that state each fact ▶ annotate ▶ label ▶ [groups]. A page to which a fact was added is
 * first written anew, also for the sink. A verdict with a page whose lookups fail is in force at once, and its pages are labelled again at each start and every few minutes, until that succeeds.
 */
export function relabel(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const waiting = new PostponedVerdicts(ports.checkpoints);

  function labelEach({ offset, pages, mends }: AppliedVerdict): Observable<StreamEvent> {
    let isPostponed = false;
    const labelled = (stored: StoredPage): Step =>
      defer(() => restatePages(ports, intersection(mends, [pageNodeId(stored.page)]))).pipe(
        map(() => [stored]),
        relabelPages(ports, 'relabelled'),
        postponeOnFaults((fault) => {
          isPostponed = true;
          return postponed(pageKey(stored.page), fault);
        }),
      );
    return sequence([...pages.map(labelled), () => waiting.set(offset, isPostponed)]);
  }
  const pipeline = pipe(applyVerdict(ports), concatMap(labelEach));

  const again = (offset: number): Step =>
    defer(() => recordAt(ports.log, 'verdicts', offset)).pipe(filter(Boolean), pipeline);
  const between = deferSequence(() => waiting.takeDue().map(again));
  const verdicts = { topic: 'verdicts', group: BUILDERS, upstreamEnded, between } as const;
  return sequence([between, consume(ports, verdicts, pipe(mergeAll(), pipeline))]);
}

/** The offsets of the verdicts that have a page still to label. Their topic's order matters, so they wait here. */
class PostponedVerdicts {
  #due = -Infinity;

  constructor(private readonly checkpoints: Checkpoints) {}

  takeDue(): number[] {
    if (asyncScheduler.now() < this.#due) return [];
    this.#due = asyncScheduler.now() + POSTPONE_MS;
    return this.#offsets();
  }

  set(offset: number, isPostponed: boolean): void {
    const offsets = [
      ...this.#offsets().filter((other) => other !== offset),
      ...(isPostponed ? [offset] : []),
    ];
    const places = offsets.map((each, i): [string, number] => [`verdict put off ${i}`, each]);
    this.checkpoints.set({ ...Object.fromEntries(places), 'verdicts put off': offsets.length });
  }

  #offsets(): number[] {
    const { checkpoints } = this;
    return range(checkpoints.get('verdicts put off')).map((i) => checkpoints.get(`verdict put off ${i}`));
  }
}
