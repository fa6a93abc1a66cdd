import { map, mergeAll, pipe, toArray, type OperatorFunction } from 'rxjs';
import type { StoredPage } from '../../src/core/ports/graph.js';
import type { StreamEvent } from '../events.js';
import { annotate } from './annotate.js';
import { appendGroups } from './append-groups.js';
import { eachPage } from './each-page.js';
import { label } from './label.js';
import type { PagePorts } from './ports.js';
import { withModel } from './with-model.js';

/** A batch of stored pages ▶ annotate ▶ label ▶ [groups], in one append. It writes no fact. */
export function relabelPages(
  ports: PagePorts,
  type: 'relabelled' | 'migrated',
): OperatorFunction<StoredPage[], StreamEvent> {
  return pipe(
    map((pages) => pages.map((page) => ({ ...page, needsLabels: true }))),
    withModel(ports),
    eachPage((page) => page.pipe(annotate(ports), label(ports))),
    mergeAll(),
    toArray(),
    appendGroups(ports.log),
    mergeAll(),
    map(({ page, version }) => ({ type, page, version })),
  );
}
