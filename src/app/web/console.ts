import { UsageError } from '../../core/ports/errors.js';
import type { GraphReader } from '../../core/ports/graph.js';
import type { Paging } from '../../graph/browse/paging.js';
import { parametersFor } from '../../graph/browse/recipe-parameters.js';
import { csvTable } from '../../graph/exports/csv.js';

/** On the embedded graph, writes wait while a query runs. */
const LIMITS = { timeoutMs: 10_000, atOnce: 2 };
const ROWS_A_PAGE = 1000;

interface Rows {
  rows: Record<string, unknown>[];
  csv: string;
  paging: Paging;
  ms: number;
}

/** Runs the Cypher that people type, within limits that leave the graph to its writers. */
export class QueryConsole {
  #running = 0;

  constructor(private readonly graph: GraphReader) {}

  async run(cypher: string, parameters: Record<string, unknown>, page: number): Promise<Rows> {
    if (this.#running >= LIMITS.atOnce)
      throw new UsageError('Other queries are still running: try again when they have ended');
    const [values, end, started] = [parametersFor(cypher, parameters), page * ROWS_A_PAGE, performance.now()];
    this.#running++;
    const found = await this.graph
      .query(cypher, values, { timeoutMs: LIMITS.timeoutMs, maxRows: end + 1 })
      .finally(() => this.#running--);
    const rows = found.slice(end - ROWS_A_PAGE, end);
    return {
      rows,
      csv: csvTable(rows),
      paging: { page, size: ROWS_A_PAGE, ...(found.length <= end && { total: found.length }) },
      ms: Math.round(performance.now() - started),
    };
  }
}
