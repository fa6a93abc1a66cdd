import { concatMap, type OperatorFunction } from 'rxjs';
import { readPage, type ParsedPage, type ReadPage } from '../../src/graph/page-steps.js';
import { carryReviews, withMends, type Mended } from '../../src/graph/review/restate.js';
import type { PagePorts } from './ports.js';
import type { WithModel } from './with-model.js';

/** Adds the page's `document`: its mentions, the things that they are linked to, and the scored candidates. */
export function annotate<T extends ParsedPage & WithModel>(
  ports: PagePorts,
): OperatorFunction<T, T & ReadPage & Mended> {
  return concatMap(async (page) => {
    const read = await readPage(page, page.model?.files ?? ports.starter(), ports);
    await carryReviews(ports, read);
    return { ...page, ...(await withMends(ports, read.document)) };
  });
}
