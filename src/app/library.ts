import {
  concatMap,
  defer,
  finalize,
  from,
  lastValueFrom,
  map,
  ReplaySubject,
  takeUntil,
  tap,
  type Observable,
  type OperatorFunction,
} from 'rxjs';
import type { Fact } from '../../schemas/fact.js';
import type { RevisionInput } from '../../schemas/revision.js';
import { BadMessageError, UsageError } from '../core/ports/errors.js';
import type { GraphReader } from '../core/ports/graph.js';
import { SILENT, type Logger } from '../core/ports/logger.js';
import { ChangeReader } from '../graph/browse/changes.js';
import type { FactSelection } from '../graph/exports/selection.js';
import { parsePage, type ParsedPage } from '../graph/page-steps.js';
import { plainFact } from '../graph/rebuild-facts.js';
import type { RelationReport } from '../monitor/relation-report.js';
import { readStatus, type Status } from '../monitor/status.js';
import { extractPages, openExtraction } from './extraction.js';
import type { Plugins } from './plugins.js';
import { readRelationReport } from './relations.js';
import { asRevision, inputOf, type Source } from './revisions.js';
import { searchOf } from './searching.js';
import type { Settings } from './settings.js';
import { sinceTime } from './since.js';
import { openRun, type RunSettings } from './streams.js';
import { Tally } from './tally.js';
import { Wiring, withWiring } from './wiring.js';

export interface Options extends Settings, Plugins {
  /** `console` will do. By default nothing is logged. */
  logger?: Logger;
}

export interface RunOptions extends Options, Omit<RunSettings, 'drain' | 'follow'> {}

/** Does what `factstream run --drain` does, and gives the closing status. */
export function run({ logger = SILENT, ...options }: RunOptions): Promise<Status> {
  return withWiring(options, logger, async (wiring) => {
    const { events, stores } = await openRun(wiring, { ...options, drain: true });
    const tally = new Tally(logger);
    await lastValueFrom(events.pipe(tap((event) => tally.note(event))), { defaultValue: undefined });
    return readStatus(stores.log, stores.graph);
  });
}

/** What `factstream relations --json` prints: how well the text has taught each relation of `kb`. */
export function relationReport({ logger = SILENT, ...options }: Options = {}): Promise<RelationReport[]> {
  return withWiring(options, logger, (wiring) => readRelationReport(wiring));
}

async function* pagesOf(source: Source): AsyncGenerator<ParsedPage> {
  for await (const item of inputOf(source).items()) {
    if ('reason' in item) throw new BadMessageError(item.reason);
    yield parsePage(item.revision);
  }
}

/**
 * The facts of each page's newest revision. It writes nothing to the graph, and rejects a malformed revision.
 * Each call loads the model: to load it once, use {@link createExtractor}.
 */
export function extract(revisions: Source, { logger = SILENT, ...options }: Options = {}): Promise<Fact[]> {
  return withWiring(options, logger, async (wiring) =>
    extractPages(pagesOf(revisions), await openExtraction(wiring)),
  );
}

/** A model that stays loaded. It keeps the program alive until it is closed. */
export interface Extractor {
  /** A string is plain text. Calls may overlap. A malformed revision is rejected with `BadMessageError`. */
  extract(revision: RevisionInput | string): Promise<Fact[]>;
  close(): Promise<void>;
}

/**
 * Holds the model and the knowledge base that {@link extract} would use now. The first call loads the model.
 *
 * @example
 * const extractor = await createExtractor();
 * const facts = await extractor.extract('Halm AB is based in Lunsby.');
 * await extractor.close();
 */
export async function createExtractor({ logger = SILENT, ...options }: Options = {}): Promise<Extractor> {
  const wiring = new Wiring(options, logger);
  const extraction = await openExtraction(wiring).catch(async (error: unknown) => {
    await wiring.close();
    throw error;
  });
  let isOpen = true;
  wiring.keep({ close: () => (isOpen = false) });
  return {
    async extract(revision) {
      if (!isOpen) throw new UsageError('The extractor is closed');
      return extractPages(pagesOf([revision]), extraction);
    },
    close: () => wiring.close(),
  };
}

export interface Extracted {
  /** As it was given. A string has become the `text` of one. */
  revision: RevisionInput;
  facts: Fact[];
}

/**
 * Gives the facts of each revision or string, in order, and fails at the first that the extractor rejects.
 * It reads one at a time, and those that come faster wait in memory without a bound. {@link run} pulls its source.
 *
 * @example
 * from(texts).pipe(extractFacts(extractor)).subscribe(({ facts }) => console.log(facts));
 */
export function extractFacts(
  extractor: Pick<Extractor, 'extract'>,
): OperatorFunction<RevisionInput | string, Extracted> {
  return concatMap(async (given) => {
    const revision = asRevision(given);
    return { revision, facts: await extractor.extract(revision) };
  });
}

export interface ChangeOptions extends FactSelection {
  /** A date, a moment, or a while ago such as `2h`. By default, the moment of subscribing. */
  since?: string | Date;
}

/** A line of `factstream changes`. */
export interface FactChange {
  at: string;
  change: 'added' | 'retracted';
  reason?: 'edit' | 'delete' | 'model' | 'suppress' | 'rejected';
  /** With the evidence that came or went then. */
  fact: Fact;
}

export interface KnowledgeGraph extends GraphReader {
  /** What `factstream search` prints: the facts that best answer a question or match a name, 10 by default. */
  search(words: string, options?: { limit?: number }): Promise<Fact[]>;
  /** What `factstream changes --follow` prints. It waits out outages, and completes when the graph is closed. */
  changes(options?: ChangeOptions): Observable<FactChange>;
}

/** Opens the graph for reading, also while another process writes it. Close it when done. */
export async function openGraph({ logger = SILENT, ...options }: Options = {}): Promise<KnowledgeGraph> {
  const wiring = new Wiring(options, logger);
  const graph = await wiring.graphReader();
  const closed = new ReplaySubject<void>(1);
  wiring.keep({ close: () => closed.next() });
  return {
    activeFacts: (including) => graph.activeFacts(including),
    query: (cypher, parameters, limits) => graph.query(cypher, parameters, limits),
    counts: () => graph.counts(),
    search: async (words, { limit } = {}) => (await searchOf(graph)(words, limit)).facts.map(plainFact),
    changes: ({ since = '0s', ...selection } = {}) =>
      defer(() => {
        const start = since instanceof Date ? since.toISOString() : sinceTime(since);
        const stop = new AbortController();
        return from(new ChangeReader(graph, start, selection).follow(stop.signal, logger)).pipe(
          finalize(() => stop.abort()),
        );
      }).pipe(
        map(({ fact, ...change }) => ({ ...change, fact: plainFact(fact) })),
        takeUntil(closed),
      ),
    close: () => wiring.close(),
  };
}
