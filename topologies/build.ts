import { concatMap, delayWhen, map, of, type Observable } from 'rxjs';
import { analysePage, groupsMessage, parsePage, type AnalysedPage } from '../src/pipeline/page-steps.js';
import { BUILDERS } from '../src/ports/log.js';
import type { Checkpoints } from '../src/ports/local-state.js';
import { parseRevision } from '../src/text/revision.js';
import type { StreamEvent } from './events.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { extractFacts, writeFacts, type ExtractionPorts } from './operators/write-facts.js';

export interface BuildPorts extends ExtractionPorts {
  checkpoints: Checkpoints;
}

export async function sendGroups({ log, verdicts }: BuildPorts, page: AnalysedPage): Promise<void> {
  await verdicts.catchUp();
  await log.append('groups', [groupsMessage(page, verdicts)]);
}

/** [revisions] ▶ parse ▶ link ▶ candidates ▶ label ▶ [groups], and ▶ extract ▶ [page-facts] and the graph. */
export function build(ports: BuildPorts, upstreamEnded: Ended): Observable<StreamEvent> {
  return consume(ports, {
    topic: 'revisions',
    group: BUILDERS,
    upstreamEnded,
    handle: ({ value }) =>
      of(new TextDecoder().decode(value)).pipe(
        map(parseRevision),
        map(parsePage),
        concatMap((page) => analysePage(page, ports.kb)),
        delayWhen((page) => sendGroups(ports, page)),
        extractFacts(ports),
        writeFacts(ports, 'built'),
      ),
  });
}
