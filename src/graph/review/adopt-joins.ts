import type { JoinMessage } from '../../../schemas/join.js';
import { isLocal } from '../../core/identity.js';
import { sharedId } from '../../core/local-ids.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import { profileOf } from '../joins/profile.js';
import { entityKey, pageRecordKey, type EntityRecord } from '../joins/records.js';
import { pageNodeId } from '../page-nodes.js';
import { boundName, isKeptApart, pageOfName } from './bound-names.js';
import { asJoinMessage, type ReviewPorts } from './review.js';
import { pagesNaming } from './tallies.js';

type Said = Omit<JoinMessage, 'v' | 'at'>;

async function recordsWhere(graph: GraphBrowser, condition: string): Promise<Map<string, EntityRecord>> {
  const rows = await graph.select(`MATCH (t:Tally) WHERE ${condition} RETURN t.id AS id, t.state AS state`);
  return new Map(rows.map(({ id, state }) => [String(id), JSON.parse(String(state)) as EntityRecord]));
}

async function* pairs(graph: GraphBrowser): AsyncGenerator<Said> {
  const records = await recordsWhere(graph, `t.state CONTAINS '"joins":'`);
  const itemOf = (key: string): string | undefined => {
    const id = records.get(key)?.named?.id;
    return id && !isLocal(id) ? id : undefined;
  };
  for (const [one, { named, joins = {} }] of records)
    for (const [other, join] of Object.entries(joins)) {
      const teaches = !itemOf(one) !== !itemOf(other);
      // Both records have it, and a message names an item second.
      if (teaches ? itemOf(one) : one > other) continue;
      const pages = teaches && named ? await pagesNaming(graph, named.id) : [];
      yield { one, other, join, pages, ...(teaches && { item: itemOf(other) }) };
    }
}

/** The graph does not tell which id each would have had. Where that has a birth date, `carryApart` finds it. */
async function* namesakes(graph: GraphBrowser): AsyncGenerator<Said> {
  const loners = `t.state CONTAINS '"source":' AND NOT t.state CONTAINS '"family":'`;
  for (const record of (await recordsWhere(graph, loners)).values()) {
    const [profile, source = ''] = [profileOf(record), record.named?.source];
    const [ref, { label = '', kind = 'other' } = {}] = [profile && pageOfName(profile, source), profile];
    if (!ref || kind === 'other' || !isKeptApart(profile!, ref)) continue;
    const [one, page] = [entityKey(sharedId(source, kind, label)), pageNodeId(ref)];
    yield { one, other: pageRecordKey(page), join: 'apart', page, bound: [boundName(ref, label)], pages: [] };
  }
}

/** Puts on the log what only the graph knows of merged and parted entities, so that it lasts and can be cleared. */
export async function adoptJoins({ log, graph, verdicts }: ReviewPorts): Promise<void> {
  await verdicts.catchUp();
  const at = new Date().toISOString();
  for (const found of [pairs(graph), namesakes(graph)])
    for await (const said of found)
      if (!verdicts.joins.lastOn(said)) await log.append('verdicts', [asJoinMessage({ v: 1, at, ...said })]);
}
