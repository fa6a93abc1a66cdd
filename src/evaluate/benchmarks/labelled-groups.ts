import type { LabelledPage } from '../../../schemas/groups.js';
import { at, groupBy } from '../../core/lists.js';
import { provenanceOf } from '../../train/provenance.js';
import { UsageError } from '../../core/ports/errors.js';
import type { Evaluation, Report } from '../benchmark.js';
import { accuracy, argmax, macroF1, spread } from '../metrics.js';
import { limited, split } from '../sampling.js';
import type { Instance, TrialSettings } from '../trial.js';
import { featuresOf, wordedViews } from '../worded.js';

/** About as many as the paper's WikiText has. */
const FACTS = 2000;
const EPOCHS = 4;
const MAX_DROP_SHARE = 0.3;

type Variant = Pick<TrialSettings, 'architecture' | 'filter' | 'agent'>;

/** With the accuracy that Table 4 of Yuan et al. gives each on WikiText. */
const MODELS: [name: string, variant: Variant, published: number][] = [
  ['LSTM-CNN', { architecture: 'lstm-cnn', filter: 'none' }, 37.9],
  ['Multi-head attention', { architecture: 'attention', filter: 'none' }, 52.2],
  ['RE', { architecture: 're', filter: 'none' }, 59.3],
  ['RE with SDE, in random order', { architecture: 're', filter: 'sde', agent: 'random-order' }, 64.7],
  ['RE with SDE, without indicators', { architecture: 're', filter: 'sde', agent: 'no-indicators' }, 65.1],
  ['RE with SDE', { architecture: 're', filter: 'sde', agent: 'whole' }, 66.4],
];

interface LabelledFact {
  page: string;
  property: string;
  /** One for each main sentence. */
  groups: Omit<Instance, 'label'>[];
}

/** An article gives only its subject's facts. A pair that holds two properties has no one class, and is left out. */
function factsOf(page: LabelledPage): LabelledFact[] {
  const features = featuresOf(page);
  const own = page.labels.filter(({ subject }) => subject === (page.subject ?? subject));
  return [...groupBy(own, ({ subject, value }) => `${subject} ${value}`).values()].flatMap((labels) => {
    const label = at(labels, 0);
    const groups = label.mains
      .filter((main) => features.canRead(main))
      .map((main) => {
        const pair = { subject: label.subject, value: label.value, main };
        return {
          ...provenanceOf(page, label, main),
          choices: [wordedViews(features, pair, features.supplementsOf(pair))],
        };
      });
    const key = page.title ?? at(page.sentences, 0).text;
    return labels.length === 1 && groups.length ? [{ page: key, property: label.property, groups }] : [];
  });
}

/** Table 4: which relation does a distantly labelled group of sentences state? */
export async function evaluateLabelledGroups(pages: LabelledPage[], evaluation: Evaluation): Promise<Report> {
  const { run, profile, seeds, epochs = EPOCHS, limit = FACTS, dev } = evaluation;
  const facts = limited(pages.flatMap(factsOf), limit);
  const properties = [...new Set(facts.map(({ property }) => property))].sort();
  const instancesOf = (some: typeof facts): Instance[] =>
    some.flatMap(({ property, groups }) =>
      groups.map((group) => ({ ...group, label: properties.indexOf(property) })),
    );
  const parts = split(facts, ({ page }) => page, dev);
  const [train, test] = [instancesOf(parts.train), instancesOf(parts.test)];
  if (properties.length < 2 || !train.length || !test.length)
    throw new UsageError(
      `These pages state only ${facts.length} of the knowledge base's facts: give more, or check --wikidata`,
    );

  const wanted = test.map(({ label }) => label);
  const rows = MODELS.map(async ([model, variant, published]) => {
    const answers = await Promise.all(
      seeds.map(async (seed) => {
        const settings = { ...variant, profile, maxDropShare: MAX_DROP_SHARE, epochs, seed };
        const { probabilities } = await run(`${model}, seed ${seed}`, {
          classes: properties.length,
          train,
          test,
          settings,
        });
        return probabilities.map(argmax);
      }),
    );
    const score = (metric: typeof macroF1): ReturnType<typeof spread> =>
      spread(
        answers.map((predicted) => metric(predicted, wanted)),
        100,
      );
    return {
      model,
      accuracy: score(accuracy),
      'macro F1': score(macroF1),
      'published, on WikiText': { mean: published },
    };
  });
  return {
    caption:
      `${facts.length} facts of ${properties.length} properties, as ${train.length} training groups and ${test.length} test groups on other ` +
      `pages, after ${epochs} epochs. The test labels are distant too. Figures are in percent.`,
    rows: await Promise.all(rows),
  };
}
