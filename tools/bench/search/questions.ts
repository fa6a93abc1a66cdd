import { readFileSync } from 'node:fs';
import { program } from 'commander';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { searchOf } from '../../../src/app/searching.js';
import { groupBy } from '../../../src/core/lists.js';
import type { GraphBrowser } from '../../../src/core/ports/graph.js';
import { markdownTable, type Figures } from '../figures.js';

type Question = Record<'question' | 'subject' | 'property', string>;

const options = program
  .description('Counts the questions that have a fact of their subject and property among the first results.')
  .argument('<data>', 'a data folder')
  .argument('<questions>', 'JSON lines of question, subject and property')
  .option('--own', "hide the properties' ids, as if they were the user's own relations")
  .parse()
  .opts<{ own?: boolean }>();
const [data = '', file = ''] = program.args;

const OWN = 'own:';

/** Only its label and its sentences then tell what a property means. */
function withOwnRelations(graph: GraphBrowser): GraphBrowser {
  const [factGroups, surestFacts] = [graph.factGroups.bind(graph), graph.surestFacts.bind(graph)];
  graph.factGroups = async (things) =>
    (await factGroups(things)).map((group) => ({ ...group, property: OWN + group.property }));
  graph.surestFacts = ({ entity, property }) => surestFacts({ entity, property: property.slice(OWN.length) });
  return graph;
}

const graph = await openEmbeddedGraph(data);
const search = searchOf(options.own ? withOwnRelations(graph) : graph);
const results: (Question & { place: number })[] = [];
for (const line of readFileSync(file, 'utf8').trim().split('\n')) {
  const asked = JSON.parse(line) as Question;
  const { facts } = await search(asked.question);
  const found = facts.findIndex(
    ({ subject, property }) => subject.id === asked.subject && property === asked.property,
  );
  if (found < 0 || found >= 5) console.error(`Missed: ${asked.question}`);
  results.push({ ...asked, place: found < 0 ? Infinity : found + 1 });
}
await graph.close();

const rows = [...groupBy(results, ({ property }) => property), ['All', results] as const].map(
  ([property, some]): Figures => ({
    Property: property,
    Questions: some.length,
    First: some.filter(({ place }) => place === 1).length,
    'In the first five': some.filter(({ place }) => place <= 5).length,
  }),
);
console.log(markdownTable(rows));
