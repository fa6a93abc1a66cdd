import { concatMap, type OperatorFunction } from 'rxjs';
import { VerdictMessage } from '../../schemas/verdict.js';
import type { StoredPage } from '../../src/core/ports/graph.js';
import type { LogRecord } from '../../src/core/ports/log.js';
import { applyVerdicts } from '../../src/graph/review/review.js';
import { parseMessage } from '../../src/log/topic-follower.js';
import type { PagePorts } from './ports.js';

/** Puts a verdict in the graph, in case its reviewer's process was stopped first, and emits the pages that state its fact. */
export function applyVerdict(
  ports: PagePorts,
): OperatorFunction<LogRecord, { offset: number; pages: StoredPage[] }> {
  return concatMap(async (record) => {
    const { fact, pages } = parseMessage(VerdictMessage, record);
    await applyVerdicts(ports, [fact]);
    return { offset: record.offset, pages: await ports.graph.pages(pages) };
  });
}
