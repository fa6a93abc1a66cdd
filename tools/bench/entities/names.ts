// Times the writing of news pages into an embedded graph of few names, and into one of many.
import { equal } from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { program } from 'commander';
import { stringify } from 'csv-stringify/sync';
import { median, round } from 'es-toolkit';
import { LadybugConnection } from '../../../connectors/embedded/ladybug-connection.js';
import { ladybugDatabase } from '../../../connectors/embedded/ladybug-database.js';
import { openLadybugGraph } from '../../../connectors/embedded/ladybug-store.js';
import { names } from '../../../connectors/cypher/fragments.js';
import { EntityNode } from '../../../schemas/graph.js';
import { wholeNumber } from '../../../src/app/cli/options.js';
import { chunk, range } from '../../../src/core/lists.js';
import type { PageWrite } from '../../../src/core/ports/graph.js';
import { entitiesIn } from '../../../src/graph/joins/entity-values.js';
import { JoinDraft } from '../../../src/graph/joins/join-draft.js';
import { entityNode } from '../../../src/graph/terms.js';
import { inScratch } from '../../workspace.js';
import { markdownTable } from '../figures.js';
import { countOf } from '../graph/expected.js';
import { employment, firm, pageOf, person } from './invented-names.js';

const [FACTS_A_PAGE, PAGES_A_BATCH, BATCHES] = [10, 8, 20];
const TIMED_FACTS = FACTS_A_PAGE * PAGES_A_BATCH * BATCHES;
const FEWEST = 2 * TIMED_FACTS;
const FORMS = ['', ' Inc.', ' Corp.'];

const options = program
  .option('--names <n>', 'in the larger graph', wholeNumber(FEWEST), 1_000_000)
  .parse()
  .opts<{ names: number }>();

/** Loads entities and their tallies in bulk, with no facts. A million would take half an hour as pages. */
async function load(path: string, firms: number): Promise<void> {
  const tallies = new Map<string, string>();
  const read = async (ids: string[]): Promise<{ id: string; state: string }[]> =>
    ids.flatMap((id) => (tallies.has(id) ? [{ id, state: tallies.get(id)! }] : []));
  for (const some of chunk(range(firms), 100)) {
    const [draft, facts] = [new JoinDraft(read), some.map((n) => employment(person(n), firm(n)))];
    await draft.take([pageOf(`stored ${some[0]}`, facts)]);
    const { created, updated } = draft.records.changes();
    for (const { id, state } of [...created, ...updated]) tallies.set(id, state);
    const nodes = facts.flatMap(entitiesIn).map((one) => ({ ...entityNode(one), kind: one.kind }));
    appendFileSync(
      `${path}.Entity.csv`,
      stringify(nodes, { columns: names(EntityNode), cast: { boolean: String } }),
    );
  }
  for (const some of chunk([...tallies], 10_000)) appendFileSync(`${path}.Tally.csv`, stringify(some));

  await (await openLadybugGraph(path)).close();
  const database = ladybugDatabase(path);
  const connection = new LadybugConnection(database);
  for (const table of ['Entity', 'Tally'])
    await connection.run(`COPY ${table} FROM '${path}.${table}.csv' (header = false, escape = '"')`);
  await connection.run('CHECKPOINT');
  await connection.close();
  await database.close();
}

/** Each fact has a new person, and a stored firm from anywhere in the graph. Two in three spell it anew. */
function batchOf(batch: number, firms: number): PageWrite[] {
  return range(PAGES_A_BATCH * batch, PAGES_A_BATCH * (batch + 1)).map((page) =>
    pageOf(
      String(page),
      range(FACTS_A_PAGE * page, FACTS_A_PAGE * (page + 1)).map((n) =>
        employment(person(1e9 + n), firm((n * 7919) % firms, FORMS[n % FORMS.length])),
      ),
    ),
  );
}

await inScratch(async (folder) => {
  const runs = [];
  for (const [n, size] of [FEWEST, options.names].entries()) {
    const [path, firms] = [`${folder}/${n}.lbug`, Math.ceil(size / 2)];
    await load(path, firms);
    runs.push({ size, firms, graph: await openLadybugGraph(path), times: [] as number[] });
  }
  // In turns, so that whatever else the machine does slows both alike.
  for (const batch of range(BATCHES)) {
    for (const { graph, firms, times } of runs) {
      const [pages, before] = [batchOf(batch, firms), process.cpuUsage()];
      await graph.writePages(pages);
      const { user, system } = process.cpuUsage(before);
      times.push((user + system) / 1000 / PAGES_A_BATCH);
    }
  }
  for (const { graph } of runs) {
    equal(
      await countOf(graph, '()-[:SAME_AS]->()'),
      range(TIMED_FACTS).filter((n) => n % FORMS.length).length,
    );
    await graph.close();
  }
  console.log(
    markdownTable(
      runs.map(({ size, times }) => ({ Names: size, 'Median ms of CPU a page': round(median(times), 1) })),
    ),
  );
});
