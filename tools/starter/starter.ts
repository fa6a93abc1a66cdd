/** Makes the starter of what the recipe exported: one round on articles teaches its extractor, its filter and its decoder. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { partition } from 'es-toolkit';
import pino from 'pino';
import { z } from 'zod';
import { writeModelFolder } from '../../connectors/files/model-folder.js';
import { Tensors } from '../../connectors/tensors/index.js';
import { openDumpIndex } from '../../connectors/wikidata/dump-index.js';
import { pack, unpack } from '../../schemas/codec.js';
import { LabelledPage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import { packaged } from '../../src/app/package.js';
import { TRAINING_DEFAULTS } from '../../src/app/settings.js';
import { INSTANCE_OF } from '../../src/core/classes.js';
import { chunk } from '../../src/core/lists.js';
import { mentionFinder } from '../../src/core/model/files.js';
import { groupsOf, parsePage, readPage, type ReaderPorts } from '../../src/graph/page-steps.js';
import { isHeldOutSubject } from '../../src/train/sample.js';
import { newestRevisions } from './articles/revisions.js';
import { splitOf } from './articles/split.js';
import { firstModel } from './first-model.js';
import { sampleOf } from './sample-of.js';

/** To train on. Those that the encoder never saw come first. The round is judged on all that it would hold out. */
const PAGES = 220;
const PAGES_AT_ONCE = 16;

const logger = pino(pino.destination(2));

async function labelledArticles(
  path: string,
  first: ModelFiles,
  ports: ReaderPorts,
): Promise<LabelledPage[]> {
  const revisions = await newestRevisions(path);
  const titled = await ports.kb.itemsByTitle(revisions.flatMap(({ title }) => title ?? []));
  const items = await ports.kb.entities([...titled.values()].flatMap((id) => id ?? []));
  // An item that says only what it is belongs to the gold.
  const stated = revisions.filter(({ title = '' }) =>
    items.get(titled.get(title) ?? '')?.statements.some(({ property }) => property !== INSTANCE_OF),
  );
  const [heldOut, others] = partition(
    ['left-out', 'train'].flatMap((split) => stated.filter(({ title = '' }) => splitOf(title) === split)),
    ({ title = '' }) => isHeldOutSubject(titled.get(title) ?? ''),
  );
  const chosen = [...others.slice(0, PAGES), ...heldOut];
  const pages: LabelledPage[] = [];
  const model = mentionFinder(first);
  for (const some of chunk(chosen, PAGES_AT_ONCE)) {
    const read = await Promise.all(some.map((revision) => readPage(parsePage(revision), model, ports)));
    for (const { document } of read)
      pages.push(...[await groupsOf(document, ports.kb)].filter((page) => !!page));
    logger.info(`Labelled ${pages.length} of ${chosen.length} articles`);
  }
  return pages;
}

/** Of other items the dump says only what they are, which would teach the extractor little, and skew it. */
function withOwnLabels(page: LabelledPage): LabelledPage {
  return {
    ...page,
    labels: page.labels.filter(
      ({ subject, property }) => subject === page.subject && property !== INSTANCE_OF,
    ),
  };
}

async function makeStarter(data: string, work: string, out: string): Promise<void> {
  const calibration: unknown = JSON.parse(
    readFileSync(new URL('../../../tools/starter/calibration.json', import.meta.url), 'utf8'),
  );
  const first = firstModel(join(work, 'export'), calibration);
  const kb = await openDumpIndex(join(data, 'replay/wikidata.json.gz'), join(work, 'wikidata'));
  const tensors = new Tensors('auto', logger);
  try {
    const labelled = join(work, 'labelled-articles.json.gz');
    if (!existsSync(labelled))
      writeFileSync(
        labelled,
        pack(await labelledArticles(join(data, 'replay/revisions.jsonl.gz'), first, { reader: tensors, kb })),
      );
    const sample = sampleOf(unpack(z.array(LabelledPage), readFileSync(labelled)).map(withOwnLabels));
    let tenths = 0;
    const settings = { ...TRAINING_DEFAULTS, roundBudget: undefined };
    const outcome = await tensors.train({ sample, from: first, settings }, (share) => {
      if (10 * share >= tenths + 1) logger.info(`Trained ${10 * (tenths = Math.floor(10 * share))}%`);
    });
    if (!outcome) throw new Error('The articles teach no property');
    logger.info(outcome.report, 'The round has ended');
    rmSync(join(out, 'encoder'), { recursive: true, force: true });
    writeModelFolder(out, outcome.model);
  } finally {
    await Promise.all([tensors.close(), kb.close()]);
  }
}

const [data, work, out = packaged('starter')] = process.argv.slice(2);
if (data && work) await makeStarter(data, work, out);
else {
  console.error('Usage: node dist/tools/starter/starter.js DATA WORK [OUT]');
  process.exitCode = 2;
}
