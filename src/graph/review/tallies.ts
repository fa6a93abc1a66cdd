import type { GraphBrowser } from '../../core/ports/graph.js';
import { pageRecordKey } from '../joins/records.js';
import { storableId } from '../storable.js';

/** Of a name that is merged with an item, so many pages are labelled again at once, and the others at their next edit. */
const MOST_PAGES = 200;

/** A record of the joins, as the graph has it. */
export async function tally<State>(graph: GraphBrowser, id: string): Promise<Partial<State>> {
  const [row] = await graph.select('MATCH (t:Tally {id: $id}) RETURN t.state AS state', { id });
  return row ? (JSON.parse(String(row.state)) as State) : {};
}

/** The keys of the entities in a stored page's facts. */
export const namesOn = async (graph: GraphBrowser, page: string): Promise<string[]> =>
  Object.keys(await tally(graph, pageRecordKey(page)));

const LIVE_EVIDENCE =
  'MATCH (:Entity {id: $id})<-[:SUBJECT|VALUE|QUALIFIER]-(:Fact)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page) WHERE e.live';

export async function pagesNaming(graph: GraphBrowser, id: string): Promise<string[]> {
  const rows = await graph.select(`${LIVE_EVIDENCE} RETURN DISTINCT p.id AS id LIMIT ${MOST_PAGES}`, {
    id: storableId(id),
  });
  return rows.map((row) => String(row.id));
}

/** The main sentences of an entity's facts on a page. */
export async function sentencesAbout(graph: GraphBrowser, id: string, page: string): Promise<string[]> {
  const rows = await graph.select(`${LIVE_EVIDENCE} AND p.id = $page RETURN DISTINCT e.text AS text`, {
    id: storableId(id),
    page,
  });
  return rows.map((row) => String(row.text));
}
