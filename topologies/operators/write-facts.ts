import {
  bufferTime,
  concatMap,
  defer,
  dematerialize,
  filter,
  from,
  materialize,
  mergeAll,
  of,
  toArray,
  type Observable,
  type OperatorFunction,
} from 'rxjs';
import type { ModelFiles } from '../../schemas/model.js';
import type { ModelRegistry, ServingModel } from '../../src/train/models/registry.js';
import { findFacts } from '../../src/decode/find-facts.js';
import {
  pageFactsMessage,
  readPage,
  type ParsedPage,
  type ReaderPorts,
  type ReadPage,
} from '../../src/graph/page-steps.js';
import type { Graph, PageWrite } from '../../src/core/ports/graph.js';
import { applyLateVerdicts, type ReviewPorts } from '../../src/graph/review/review.js';
import { reviewedFacts } from '../../src/graph/review/reviewed-facts.js';
import type { StreamEvent } from '../events.js';
import { overlapping } from './overlapping.js';

/** While the tensor process reads some pages, this one links the next and decodes the last. */
const PAGES_AT_ONCE = 16;
/** What has been read is written this often, so that the tensor process has work during a write too. */
const PART_MS = 1000;

export interface ExtractionPorts extends ReaderPorts, ReviewPorts {
  graph: Graph;
  models: ModelRegistry;
  /** Its encoder finds the mentions to label while no model serves. */
  starter: () => ModelFiles;
}

export type Extract = (page: ParsedPage) => Promise<{ read: ReadPage; write: PageWrite }>;

function extractor(ports: ExtractionPorts, model: ServingModel | undefined): Extract {
  return async (parsed) => {
    const read = await readPage(parsed, model?.files ?? ports.starter(), ports);
    const found = model ? await findFacts(read.document, model.files.spec, ports.kb, model.properties) : [];
    const { page, version, prose } = parsed;
    const facts = await reviewedFacts(ports, read.document, found);
    return { read, write: { page, version: { ...version, epoch: model?.epoch ?? 0 }, prose, facts } };
  };
}

/** Works on a batch with the model that serves at its start, and gives the results in order, in one or more parts. */
export function readBatch<Item, Result>(
  ports: ExtractionPorts,
  items: readonly Item[],
  work: (item: Item, extract: Extract) => Promise<Result>,
): Observable<Result[]> {
  return defer(() => Promise.all([ports.models.serving(), ports.verdicts.catchUp()])).pipe(
    concatMap(([model]) =>
      from(items).pipe(overlapping(PAGES_AT_ONCE, (item) => work(item, extractor(ports, model)))),
    ),
    bufferTime(PART_MS),
    filter((part) => part.length > 0),
  );
}

/** The topic comes first: once the graph has a refreshed page, nothing would ever send it again. */
export function writeFacts(
  ports: ExtractionPorts,
  type: 'built' | 'refreshed',
): OperatorFunction<PageWrite[], StreamEvent> {
  const write = async (writes: PageWrite[]): Promise<StreamEvent[]> => {
    await ports.log.append('page-facts', writes.map(pageFactsMessage));
    const results = await ports.graph.writePages(writes);
    await applyLateVerdicts(
      ports,
      writes.flatMap(({ facts }) => facts),
    );
    return results.map(({ added, retracted }) => ({
      type,
      added: added.length,
      retracted: retracted.length,
    }));
  };
  return (parts) =>
    parts.pipe(
      // A failure waits its turn too, or the batch would come again while one of its writes is under way.
      materialize(),
      concatMap((part) => of(part).pipe(dematerialize(), concatMap(write))),
      mergeAll(),
      // A batch that fails comes again, so its pages are counted only at its end.
      toArray(),
      mergeAll(),
    );
}
