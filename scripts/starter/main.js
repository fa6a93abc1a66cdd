// Trains the starter model. DATA is laid out as starter/README.md says.
// Usage: npm run starter -- DATA [OUT]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeModelFolder } from '../../dist/connectors/files/model-folder.js';
import { Tensors } from '../../dist/connectors/tensors/index.js';
import { openDumpIndex } from '../../dist/connectors/wikidata/dump-index.js';
import { packaged } from '../../dist/src/cli/package.js';
import { readPageFile } from '../../dist/src/cli/page-file.js';
import { TRAINING_DEFAULTS } from '../../dist/src/cli/settings.js';
import { lessonsOf } from '../../dist/src/corpora/lessons.js';
import { withFoundSpans } from '../../dist/src/corpora/linked-text.js';
import { groupBy } from '../../dist/src/lists.js';
import { Random } from '../../dist/src/random.js';
import { newestPages } from '../../dist/src/pipeline/extract.js';
import { analysePage, groupsOf } from '../../dist/src/pipeline/page-steps.js';
import { trainModel } from '../../dist/src/pipeline/train-model.js';
import { SILENT } from '../../dist/src/ports/logger.js';
import { readCorpora, readLabels } from './corpora.js';

const LEAST_FACTS = 60;
/** Classes, which a text's subject is never told, and dates that the corpora give as facts but Wikidata as qualifiers. */
const LEFT_OUT = ['P31', 'P279', 'P580', 'P582', 'P585'];
/** Start, end, point in time, degree, major, replaces, replaced by, district, for work, role, matches and goals. */
const ROLES = 'P580 P582 P585 P512 P812 P1365 P1366 P768 P1686 P453 P1350 P1351'.split(' ');
/** Births, deaths, foundings and dissolutions. The corpora often mark both a town and its country. */
const SINGLE_VALUED = 'P19 P20 P569 P570 P571 P576 P740'.split(' ');
const SETTINGS = { ...TRAINING_DEFAULTS, filter: 'none' };

const [data, out = packaged('starter')] = process.argv.slice(2);
if (!data) {
  console.error('Usage: npm run starter -- DATA [OUT]');
  process.exit(2);
}

async function replayPages() {
  const folder = mkdtempSync(join(tmpdir(), 'factstream-starter-'));
  const kb = await openDumpIndex(join(data, 'replay/wikidata.json.gz'), folder);
  const revisions = readPageFile(
    join(data, 'replay/revisions.jsonl.gz'),
    {},
    { logger: { ...SILENT, warn: console.error } },
  );
  const pages = [];
  for await (const page of newestPages(revisions)) pages.push(groupsOf(await analysePage(page, kb)) ?? []);
  await kb.close();
  rmSync(folder, { recursive: true });
  return pages
    .flat()
    .map((page) => ({ ...page, labels: page.labels.filter(({ property }) => !LEFT_OUT.includes(property)) }));
}

async function annotatedPages(texts, known) {
  const counts = groupBy(
    texts.flatMap(({ text }) => text.facts),
    ({ property }) => property,
  );
  const isKept = (property) =>
    known.has(property) || (!LEFT_OUT.includes(property) && counts.get(property)?.length >= LEAST_FACTS);
  const pages = [];
  for (const { text, properties, asArticle } of texts) {
    const facts = text.facts
      .filter(({ property }) => isKept(property))
      .map((fact) => ({
        ...fact,
        qualifiers: fact.qualifiers.filter(({ property }) => ROLES.includes(property)),
      }));
    const linked = await withFoundSpans({ ...text, facts }, { asArticle, withMissed: true });
    pages.push(...lessonsOf(linked, { properties: properties.filter(isKept), emptyShare: 0.3 }));
  }
  return pages;
}

const labels = await readLabels(data);
const articles = await replayPages();
const taught = new Set(articles.flatMap((page) => page.labels.map(({ property }) => property)));
const pages = [...articles, ...(await annotatedPages((await readCorpora(data, labels)).train, taught))];
console.error(`Training on ${pages.length} views`);

const tensors = new Tensors('auto', { ...SILENT, info: console.error });
const progress = (share) => console.error(`${Math.round(100 * share)}%`);
const { spec, weights } = await trainModel(
  new Random(SETTINGS.seed).shuffled(pages),
  tensors,
  SETTINGS,
  progress,
);
await tensors.close();

// The classes seen are those of one corpus, where only bands are founded.
const properties = spec.properties.map(({ id, valueType, pages, roles }) => ({
  id,
  valueType,
  pages,
  singleValued: SINGLE_VALUED.includes(id),
  roles,
}));
const names = [...properties.map(({ id }) => id), ...spec.roles].map((id) => [id, labels.get(id)]);
writeModelFolder(out, {
  spec: { ...spec, properties, general: true, labels: Object.fromEntries(names) },
  weights,
});
console.error(`Wrote ${properties.length} properties and ${spec.roles.length} qualifiers to ${out}`);
