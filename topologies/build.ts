import { delayWhen, map, type Observable } from 'rxjs';
import { analysePage, groupsMessage, parsePage } from '../src/pipeline/page-steps.js';
import { BUILDERS, type LogRecord } from '../src/ports/log.js';
import type { Checkpoints } from '../src/ports/local-state.js';
import { parseRevision } from '../src/text/revision.js';
import type { StreamEvent } from './events.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { readBatch, writeFacts, type ExtractionPorts } from './operators/write-facts.js';

export interface BuildPorts extends ExtractionPorts {
  checkpoints: Checkpoints;
}

/** [revisions] ▶ parse ▶ link ▶ candidates ▶ label ▶ [groups], and ▶ extract ▶ [page-facts] and the graph. */
export function build(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const handleBatch = (records: LogRecord[]): Observable<StreamEvent> =>
    readBatch(ports, records, async ({ value }, extract) => {
      const page = await analysePage(parsePage(parseRevision(new TextDecoder().decode(value))), ports.kb);
      const groups = groupsMessage(page, ports.verdicts);
      return { groups, write: await extract(page) };
    }).pipe(
      delayWhen((built) =>
        ports.log.append(
          'groups',
          built.map(({ groups }) => groups),
        ),
      ),
      map((built) => built.map(({ write }) => write)),
      writeFacts(ports, 'built'),
    );
  return consume(ports, {
    topic: 'revisions',
    group: BUILDERS,
    upstreamEnded,
    handle: (record) => handleBatch([record]),
    handleBatch,
  });
}
