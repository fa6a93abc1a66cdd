import type { GraphBrowser } from '../../core/ports/graph.js';
import { isNamedLike } from '../name-words.js';
import { notRejected } from './not-rejected.js';
import type { Paging } from './paging.js';

const NAMES_A_PAGE = 30;

export interface Names {
  names: { id: string; label: string; facts: number }[];
  paging: Paging;
}

/** The entities that have this id, or a name whose words begin so, or with no text all. Those with the most facts lead. */
export async function listNames(graph: GraphBrowser, text: string, page: number): Promise<Names> {
  const [words, skip] = [text.trim(), (page - 1) * NAMES_A_PAGE];
  const { condition, parameters } = isNamedLike('e', words);
  const rows = await graph.select(
    `${words && `MATCH (e:Entity) WHERE e.id IN $ids OR ${condition} WITH DISTINCT e.canonical AS thing`}
     MATCH (e:Entity ${words && '{canonical: thing}'})
     OPTIONAL MATCH (e)<-[:SUBJECT|VALUE|QUALIFIER]-(f:Fact) WHERE f.status = 'active' AND ${notRejected('f')}
     RETURN e.canonical AS id, max(coalesce(e.name, e.canonical)) AS label, count(f.id) AS facts
     ORDER BY facts DESC, label, id SKIP ${skip} LIMIT ${NAMES_A_PAGE + 1}`,
    words ? { ids: [words, words.toUpperCase()], ...parameters } : {},
  );
  return {
    names: rows.slice(0, NAMES_A_PAGE) as Names['names'],
    paging: { page, size: NAMES_A_PAGE, ...(rows.length <= NAMES_A_PAGE && { total: skip + rows.length }) },
  };
}
