import { concat, of, type Observable } from 'rxjs';
import type { StalePage } from '../src/core/ports/graph.js';
import { pageKey } from '../src/core/version.js';
import type { StreamEvent } from './events.js';
import type { Ended } from './operators/chain.js';
import { deadLetter, rejectionPolicy, splitOnError, type Reject } from './operators/dead-letter.js';
import { throttleWhileBusy } from './operators/throttle-while-busy.js';
import { StalePages } from './sources/stale-pages.js';
import { annotate } from './stages/annotate.js';
import { appendGroups } from './stages/append-groups.js';
import { decode } from './stages/decode.js';
import { eachPage } from './stages/each-page.js';
import { label } from './stages/label.js';
import type { PagePorts } from './stages/ports.js';
import { withModel } from './stages/with-model.js';
import { write } from './stages/write.js';

/** Stale pages' stored prose ▶ annotate ▶ label ▶ decode ▶ [groups] ▶ [page-facts] ▶ the graph. */
export function refresh(ports: PagePorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const [stale, retryOrReject] = [new StalePages(ports, upstreamEnded), rejectionPolicy()];
  const refreshed = (pages: StalePage[]): Observable<StreamEvent> =>
    of(pages).pipe(
      withModel(ports),
      eachPage((page) => page.pipe(annotate(ports), label(ports), decode(ports))),
      appendGroups(ports.log),
      write(ports, 'refreshed'),
    );
  return stale.pull((pages, epoch) =>
    refreshed(pages).pipe(
      splitOnError(pages, (page) => [
        refreshed([page]).pipe(retryOrReject(dropFacts(ports, page, epoch)), stale.postponeOnFaults(page)),
      ]),
      throttleWhileBusy(ports.log),
    ),
  );
}

/** A page that the model can't read is written with no facts, or it would stay stale for ever. */
function dropFacts(ports: PagePorts, { page, version, prose }: StalePage, epoch: number): Reject {
  const emptied = of([{ page, version: { ...version, epoch }, prose, facts: [] }]).pipe(
    write(ports, 'refreshed'),
  );
  return (reason) => concat(deadLetter(ports.log, { page: pageKey(page), epoch })(reason), emptied);
}
