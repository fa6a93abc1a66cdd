// Scores a model on the annotated corpora's test parts, with the spans that factstream finds, and prints a table.
// Usage: node scripts/starter/score.js DATA [MODEL]
import { readModelFolder } from '../../dist/connectors/files/model-folder.js';
import { Tensors } from '../../dist/connectors/tensors/index.js';
import { packaged } from '../../dist/src/cli/package.js';
import { withFoundSpans } from '../../dist/src/corpora/linked-text.js';
import { Matches, thingKey } from '../../dist/src/evaluation/extraction.js';
import { valueKey } from '../../dist/src/facts/identity.js';
import { generalPart, ownProperties } from '../../dist/src/model/parts.js';
import { findFacts } from '../../dist/src/pipeline/find-facts.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../dist/src/ports/knowledge-base.js';
import { SILENT } from '../../dist/src/ports/logger.js';
import { readCorpora, readLabels } from './corpora.js';

const [data, folder = packaged('starter')] = process.argv.slice(2);
if (!data) {
  console.error('Usage: node scripts/starter/score.js DATA [MODEL]');
  process.exit(2);
}

const [model, labels, reader] = [
  readModelFolder(folder),
  await readLabels(data),
  new Tensors('auto', SILENT),
];
const { properties } = (generalPart(model) ?? model).spec;
const retaught = model.spec.base ? ownProperties(model.spec) : new Set();
const tallies = new Map(
  [...properties.map(({ id }) => id), 'Retaught', 'Others', 'All'].map((name) => [name, new Matches()]),
);

for (const { text, properties: annotated, asArticle } of (await readCorpora(data, labels)).test) {
  const linked = await withFoundSpans(text, { asArticle });
  const found = await findFacts(linked.page, model, { reader, kb: EMPTY_KNOWLEDGE_BASE });
  for (const id of annotated.filter((id) => tallies.has(id))) {
    const of = (facts) => facts.filter(({ property }) => property === id);
    const answers = of(found).map(({ subject, value }) => `${subject.id} ${valueKey(value)}`);
    const distinct = new Map(of(text.facts).map((fact) => [`${fact.subject} ${fact.value}`, fact])).values();
    const wanted = [...distinct].map(
      ({ subject, value }) => `${thingKey(linked, subject)} ${thingKey(linked, value)}`,
    );
    for (const name of [id, retaught.has(id) ? 'Retaught' : 'Others', 'All'])
      tallies.get(name).add(answers, wanted);
  }
}
await reader.close();

console.log('| Property | Test facts | Precision | Recall |\n| - | - | - | - |');
for (const [name, { counts, figures }] of tallies) {
  const [precision, recall] = [
    counts.found ? figures.precision.toFixed(2) : '',
    counts.wanted ? figures.recall.toFixed(2) : '',
  ];
  if (labels.has(name) || name === 'All' || retaught.size)
    console.log(
      `| ${[name, labels.get(name) ?? []].flat().join(' ')} | ${counts.wanted} | ${precision} | ${recall} |`,
    );
}
