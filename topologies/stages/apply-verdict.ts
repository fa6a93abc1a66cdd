import { concatMap, type OperatorFunction } from 'rxjs';
import { ReviewMessage } from '../../schemas/verdict.js';
import { sortedUnion } from '../../src/core/lists.js';
import type { StoredPage } from '../../src/core/ports/graph.js';
import type { LogRecord } from '../../src/core/ports/log.js';
import { applyJoin, applyVerdicts } from '../../src/graph/review/review.js';
import { parseMessage } from '../../src/log/topic-follower.js';
import type { PagePorts } from './ports.js';

export interface AppliedVerdict {
  offset: number;
  pages: StoredPage[];
  /** The ids of those that gain or lose a fact by it. */
  mends: string[];
}

/** Puts a verdict in the graph, in case its reviewer's process was stopped first, and emits the pages that state its fact. */
export function applyVerdict(ports: PagePorts): OperatorFunction<LogRecord, AppliedVerdict> {
  return concatMap(async (record) => {
    const message = parseMessage(ReviewMessage, record);
    await ('join' in message ? applyJoin(ports, message) : applyVerdicts(ports, [message.fact]));
    const { pages } = message;
    const mends = 'join' in message ? (message.page === undefined ? [] : pages) : (message.mends ?? []);
    return { offset: record.offset, pages: await ports.graph.pages(sortedUnion([pages, mends])), mends };
  });
}
