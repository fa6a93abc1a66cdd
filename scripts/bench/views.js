// Fills a graph with invented facts, unless it has them, then times what each view of the web page asks of a server.
// Usage: node scripts/bench/views.js DATA [FACTS] [NEO4J_URI]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { RECIPES } from '../../dist/src/graph/browse/cookbook.js';
import { withWiring } from '../../dist/src/app/wiring.js';
import { chunk, range } from '../../dist/src/core/lists.js';
import { ModelRegistry } from '../../dist/src/train/models/registry.js';
import { pairStores } from '../../dist/src/graph/pairing.js';
import { SILENT } from '../../dist/src/core/ports/logger.js';
import { FACTS_A_PAGE, inventedPage } from './invented-pages.js';

const [data, facts = 100_000, neo4j] = process.argv.slice(2);
const TRIES = 5;

await withWiring({ data, neo4j }, SILENT, async (wiring) => {
  const [log, graph] = [await wiring.log(), await wiring.graph()];
  const models = new ModelRegistry(log);
  await pairStores({ log, graph, models }, SILENT);
  await models.adopt(wiring.fallbackModel());
  const missing = range(Math.ceil(facts / FACTS_A_PAGE)).slice((await graph.counts()).pages);
  for (const pages of chunk(missing, 64)) await graph.writePages(pages.map(inventedPage));
});

async function timeViews(ask) {
  const explained = async (answer) => ask('fact', { id: answer.facts[0]?.id ?? answer.namedBy[0].id });
  const values = {
    name: 'Person 77',
    one: 'Person 77',
    other: 'Person 78',
    title: 'Person 77',
    office: 'Thing 2',
    school: 'Thing 1',
  };
  const recipes = RECIPES.map(({ name, cypher, parameters }) => {
    const given = Object.fromEntries(
      Object.entries(parameters).map(([key, value]) => [key, values[key] ?? value]),
    );
    return [`Query: ${name}`, () => ask('query', { cypher, parameters: given })];
  });
  const views = [
    ['Monitor', () => ask('overview', { minutes: 60 }).then(() => ask('properties'))],
    ['Explore: search', () => ask('search', { text: 'son 77' })],
    ['Explore: a person', () => ask('entity', { id: 'Q1000077' }).then(explained)],
    ['Explore: the commonest value', () => ask('entity', { id: 'Q1' }).then(explained)],
    ['Review', () => ask('queue').then(explained)],
    ['Review: a verdict', () => ask('verdict', { id: inventedPage(77).facts[0].id, verdict: null })],
    ...recipes,
  ];
  for (const [name, view] of views) {
    const times = [];
    while (times.length < TRIES) {
      const started = performance.now();
      await view();
      times.push(Math.round(performance.now() - started));
    }
    console.log(`  ${name}: first ${times[0]} ms, median ${times.sort((a, b) => a - b)[TRIES >> 1]} ms`);
  }
}

for (const command of [['run', '--follow', '--no-train', '--model', 'none'], ['serve']]) {
  const main = new URL('../../dist/src/app/cli/main.js', import.meta.url).pathname;
  const server = spawn(process.execPath, [
    main,
    ...command,
    '--port',
    '0',
    '--data',
    data,
    ...(neo4j ? ['--neo4j', neo4j] : []),
  ]);
  let url;
  for await (const line of createInterface(server.stderr)) if ((url = /http:\S+/.exec(line)?.[0])) break;
  console.log(command[0]);
  await timeViews(async (name, input = {}) => {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    };
    const answer = await (await fetch(`${url}api/${name}`, init)).json();
    if (answer?.error) throw new Error(answer.error);
    return answer;
  }).finally(() => server.kill());
  await once(server, 'exit');
}
