import { map, pipe, type Observable } from 'rxjs';
import { BUILDERS } from '../src/core/ports/log.js';
import { arrivedRevision } from '../src/log/arrival.js';
import type { StreamEvent } from './events.js';
import { skipReplays } from './migrate/skip-replays.js';
import type { Ended } from './operators/chain.js';
import { BATCH } from './sources/batches.js';
import { consume } from './sources/consume.js';
import type { ConsumerPorts } from './sources/crash-guard.js';
import { annotate } from './stages/annotate.js';
import { appendGroups } from './stages/append-groups.js';
import { decode } from './stages/decode.js';
import { eachPage } from './stages/each-page.js';
import { label } from './stages/label.js';
import { markNewest } from './stages/mark-newest.js';
import { parse } from './stages/parse.js';
import type { PagePorts } from './stages/ports.js';
import { withModel } from './stages/with-model.js';
import { write } from './stages/write.js';

export interface BuildPorts extends PagePorts, ConsumerPorts {}

/** [revisions] ▶ parse ▶ annotate ▶ label ▶ decode ▶ [groups] ▶ [page-facts] ▶ the graph. */
export function build(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  return consume(
    ports,
    { topic: 'revisions', group: BUILDERS, batchSize: BATCH.records, upstreamEnded },
    pipe(
      map((records) => records.map(arrivedRevision)),
      skipReplays(ports),
      markNewest(),
      withModel(ports),
      eachPage((page) => page.pipe(parse(), annotate(ports), label(ports), decode(ports))),
      appendGroups(ports.log),
      write(ports, 'built'),
    ),
  );
}
