import { defer, ignoreElements, type Observable } from 'rxjs';
import { VerdictMessage } from '../schemas/verdict.js';
import { analysePage, groupsMessage } from '../src/pipeline/page-steps.js';
import { BUILDERS, type LogRecord } from '../src/ports/log.js';
import { applyVerdicts } from '../src/review/review.js';
import { parseMessage } from '../src/topic-follower.js';
import type { BuildPorts } from './build.js';
import type { StreamEvent } from './events.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';

/** [verdicts] ▶ the stored pages that state each fact ▶ label ▶ [groups]. */
export function relabel(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  async function take(record: LogRecord): Promise<void> {
    const { fact, pages } = parseMessage(VerdictMessage, record);
    // The reviewer's own process may have been stopped before it reached the graph.
    await applyVerdicts(ports, [fact]);
    for (const { version, ...stored } of await ports.graph.pages(pages)) {
      // Groups know no epoch, and a higher one would outrank the same revision when it is built again.
      const page = await analysePage({ ...stored, version: { ...version, epoch: 0 } }, ports.kb);
      await ports.log.append('groups', [await groupsMessage(page, ports.verdicts)]);
    }
  }
  return consume(ports, {
    topic: 'verdicts',
    group: BUILDERS,
    upstreamEnded,
    handle: (record) => defer(() => take(record)).pipe(ignoreElements()),
  });
}
