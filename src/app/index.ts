import { lastValueFrom, tap } from 'rxjs';

import type { Fact } from '../../schemas/fact.js';
import type { RevisionInput } from '../../schemas/revision.js';
import { factFinder, openExtraction } from './extraction.js';
import type { Settings, TrainingSettings } from './settings.js';
import type { SourceSettings } from './sources.js';
import { openRun } from './streams.js';
import { Tally } from './tally.js';
import { Wiring, withWiring } from './wiring.js';
import { extractPages } from './extract.js';
import { parsePage, type ParsedPage } from '../graph/page-steps.js';
import { readStatus, type Status } from '../monitor/status.js';
import type { GraphReader } from '../core/ports/graph.js';
import { SILENT, type Logger } from '../core/ports/logger.js';
import { parseRevision } from '../parse/revision.js';

export type { Fact, GraphReader, Logger, RevisionInput as Revision, Status };

export interface Options extends Settings {
  /** `console` will do. By default nothing is logged. */
  logger?: Logger;
}

export interface RunOptions extends Options, TrainingSettings, Omit<SourceSettings, 'drain'> {
  /** False keeps the serving model as it is. */
  train?: boolean;
}

/** Does what `factstream run --drain` does, and gives the closing status. */
export function run({ logger = SILENT, ...options }: RunOptions): Promise<Status> {
  return withWiring(options, logger, async (wiring) => {
    const { events, stores } = await openRun(wiring, { ...options, drain: true });
    const tally = new Tally(logger);
    await lastValueFrom(events.pipe(tap((event) => tally.note(event))), { defaultValue: undefined });
    return readStatus(stores.log, stores.graph);
  });
}

/** The facts of each page's newest revision. It writes nothing to the graph, and rejects a malformed revision. */
export function extract(
  revisions: Iterable<RevisionInput> | AsyncIterable<RevisionInput>,
  { logger = SILENT, ...options }: Options = {},
): Promise<Fact[]> {
  async function* pages(): AsyncGenerator<ParsedPage> {
    for await (const revision of revisions) yield parsePage(parseRevision(JSON.stringify(revision)));
  }
  return withWiring(options, logger, async (wiring) => {
    return extractPages(pages(), factFinder(await openExtraction(wiring)));
  });
}

/** Opens the graph for reading, also while another process writes it. Close it when done. */
export function openGraph({ logger = SILENT, ...options }: Options = {}): Promise<GraphReader> {
  return new Wiring(options, logger).graphReader();
}
