import { concatAll, concatMap, defer, type Observable } from 'rxjs';
import type { Revision } from '../schemas/revision.js';
import { isRemoval, pageKey } from '../src/core/version.js';
import { arrivedRevision } from '../src/log/arrival.js';
import { groupsMessage, newestOfEachPage, parsePage } from '../src/graph/page-steps.js';
import { BUILDERS, type LogRecord } from '../src/core/ports/log.js';
import type { StreamEvent } from './events.js';
import { replayedPages } from './migrate/replays.js';
import type { ConsumerPorts } from './operators/attempts.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { readBatch, writeFacts, type ExtractionPorts } from './operators/write-facts.js';

export interface BuildPorts extends ExtractionPorts, ConsumerPorts {}

/** [revisions] ▶ parse ▶ encode ▶ extract ▶ link ▶ label ▶ [groups], and ▶ decode ▶ [page-facts] and the graph. */
export function build(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  const buildAll = (revisions: Revision[], teaching: Set<Revision>): Observable<StreamEvent> =>
    readBatch(ports, revisions, async (revision, extract) => {
      const { read, write } = await extract(parsePage(revision));
      const teaches = teaching.has(revision) || isRemoval(revision);
      return { groups: teaches ? [await groupsMessage(read, ports)] : [], write };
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
  const handleBatch = (records: LogRecord[]): Observable<StreamEvent> =>
    defer(async () => {
      const revisions = records.map(arrivedRevision);
      const newest = newestOfEachPage(revisions);
      const replayed = await replayedPages(ports, newest);
      const isNew = (revision: Revision): boolean => isRemoval(revision) || !replayed.has(pageKey(revision));
      return buildAll(revisions.filter(isNew), newest);
    }).pipe(concatAll());
  return consume(ports, {
    topic: 'revisions',
    group: BUILDERS,
    upstreamEnded,
    handle: (record) => handleBatch([record]),
    handleBatch,
  });
}
