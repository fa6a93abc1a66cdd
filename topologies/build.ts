import { concatMap, defer, type Observable } from 'rxjs';
import type { Revision } from '../schemas/revision.js';
import { isRemoval } from '../src/facts/version.js';
import { arrivedRevision } from '../src/pipeline/arrival.js';
import { analysePage, groupsMessage, newestOfEachPage, parsePage } from '../src/pipeline/page-steps.js';
import { BUILDERS, type LogRecord } from '../src/ports/log.js';
import type { StreamEvent } from './events.js';
import type { ConsumerPorts } from './operators/attempts.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { readBatch, writeFacts, type ExtractionPorts } from './operators/write-facts.js';

export interface BuildPorts extends ExtractionPorts, ConsumerPorts {}

/** [revisions] ▶ parse ▶ link ▶ candidates ▶ label ▶ [groups], and ▶ extract ▶ [page-facts] and the graph. */
export function build(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const buildAll = (revisions: Revision[]): Observable<StreamEvent> => {
    const teaching = newestOfEachPage(revisions);
    return readBatch(ports, revisions, async (revision, extract) => {
      const page = await analysePage(parsePage(revision), ports.kb);
      const teaches = teaching.has(revision) || isRemoval(revision);
      const [write, ...groups] = await Promise.all([
        extract(page),
        ...(teaches ? [groupsMessage(page, ports.verdicts)] : []),
      ]);
      return { groups, write };
    }).pipe(
      concatMap(async (built) => {
        await ports.log.append(
          'groups',
          built.flatMap(({ groups }) => groups),
        );
        return built.map(({ write }) => write);
      }),
      writeFacts(ports, 'built'),
    );
  };
  const handleBatch = (records: LogRecord[]): Observable<StreamEvent> =>
    defer(() => buildAll(records.map(arrivedRevision)));
  return consume(ports, {
    topic: 'revisions',
    group: BUILDERS,
    upstreamEnded,
    handle: (record) => handleBatch([record]),
    handleBatch,
  });
}
