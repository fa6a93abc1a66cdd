import { map, type OperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import { parsePage, type ParsedPage } from '../../src/graph/page-steps.js';

/** Adds the revision's `page`, `version` and `prose`. */
export function parse<T extends { revision: Revision }>(): OperatorFunction<T, T & ParsedPage> {
  return map((item) => ({ ...item, ...parsePage(item.revision) }));
}
