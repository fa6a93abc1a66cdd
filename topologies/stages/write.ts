import { concatMap, dematerialize, materialize, of, pipe, toArray, type OperatorFunction } from 'rxjs';
import type { PageWrite } from '../../src/core/ports/graph.js';
import { pageFactsMessage } from '../../src/graph/page-steps.js';
import { mendedSince, restatePages, type Mended } from '../../src/graph/review/restate.js';
import { applyLateVerdicts } from '../../src/graph/review/review.js';
import type { StreamEvent } from '../events.js';
import type { PagePorts } from './ports.js';

/** Writes each part of a batch to [page-facts], the sink and the graph, and emits the pages once the whole batch is there. */
export function write(
  ports: PagePorts,
  type: 'built' | 'refreshed',
): OperatorFunction<(PageWrite & Mended)[], StreamEvent> {
  async function writePart(part: (PageWrite & Mended)[]): Promise<StreamEvent[]> {
    const pages = part.map(({ page, version, prose, facts }) => ({ page, version, prose, facts }));
    // The graph comes last: once it has a refreshed page, nothing would ever send it again.
    await ports.log.append('page-facts', pages.map(pageFactsMessage));
    await ports.sink?.(pages);
    const results = await ports.graph.writePages(pages);
    const written = pages.flatMap(({ facts }) => facts);
    await applyLateVerdicts(ports, written);
    await restatePages(ports, mendedSince(ports, part));
    return pages.map(({ page, version, prose, facts }, i) => ({
      type,
      page,
      version,
      facts,
      ...(prose?.unread && { unread: prose.unread }),
      ...results[i]!,
    }));
  }
  return pipe(
    // A failure waits its turn too, or the batch would come again while one of its writes is under way.
    materialize(),
    concatMap((part) => of(part).pipe(dematerialize(), concatMap(writePart))),
    // A batch that fails comes again, so nothing is emitted before its end.
    toArray(),
    concatMap((parts) => parts.flat()),
  );
}
