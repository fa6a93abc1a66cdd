import { unpack } from '../../schemas/codec.js';
import { GroupsMessage } from '../../schemas/groups.js';
import { UsageError } from '../core/ports/errors.js';
import type { GraphBrowser } from '../core/ports/graph.js';
import { TRAINERS } from '../core/ports/log.js';
import { notRejected } from '../graph/browse/not-rejected.js';
import { reportRelations, type RelationReport } from '../monitor/relation-report.js';
import { readModelHistory } from '../train/models/history.js';
import { ModelRegistry } from '../train/models/registry.js';
import { currentModel } from '../train/models/succession.js';
import { count } from './format.js';
import type { Wiring } from './wiring.js';

const WRITTEN = `MATCH (f:Fact {status: 'active'}) WHERE ${notRejected('f')} RETURN f.property AS relation, count(f) AS facts`;

/** `graph` is for a process that has it open already. */
export async function readRelationReport(wiring: Wiring, graph?: GraphBrowser): Promise<RelationReport[]> {
  const tables = wiring.knowledge.tables();
  if (!tables) throw new UsageError('The report is on the relations of your own tables: pass --kb DIR');
  const log = await wiring.existingLog();
  const { lag } = await log.progress('groups', TRAINERS);
  if (lag)
    wiring.logger.warn(`Training has yet to see ${count(lag, 'page')}, whose examples are not counted`);
  const rows = await (graph ?? (await wiring.graphReader())).select(WRITTEN);
  return reportRelations({
    relations: tables.relations,
    pages: wiring
      .localState()
      .buffer.sample()
      .flatMap((message) => unpack(GroupsMessage, message).groups ?? []),
    spec: (await currentModel(new ModelRegistry(log), () => wiring.model.starter()))?.spec,
    history: (await readModelHistory(log)).entries,
    written: new Map(rows.map(({ relation, facts }) => [String(relation), Number(facts)])),
  });
}
