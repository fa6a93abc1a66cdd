import { at } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import { sigmoid } from '../core/odds.js';
import type { Random } from '../core/random.js';
import { Examples, type Positive } from './examples.js';
import { noiseFilter, type FilterSettings } from './filter/noise-filter.js';
import { provenanceOf } from './provenance.js';
import { trainScorer } from './scorer-training.js';
import type { Study } from './study.js';

/** What the filter drops before there is an extractor to ask. The main agent has only the reading to go by. */
function screened({ judged }: Examples, settings: FilterSettings, model: Model, random: Random): Positive[] {
  const filter = settings.filter.startsWith('sde') ? 'reading' : settings.filter;
  const { dropped } = noiseFilter(
    { ...settings, filter },
    model,
    random,
  )(
    judged.map(({ example, label, property, reading, ceiling }) => ({
      ...provenanceOf(example.page, label, example.pair.main),
      property,
      reading,
      ceiling,
      vector: new Float32Array(),
      reward: sigmoid(example.logits.get(property)!),
    })),
  );
  return judged.filter((_, i) => dropped[i]);
}

/**
 * The extractor's examples. If some properties were not tuned with the encoder, the model's pair scorer learns them
 * first, and then once more without the labels that the filter doubts.
 */
export async function scoredExamples(
  model: Model,
  { spec, witnessed, sightings, targets }: Study,
  settings: FilterSettings,
  random: Random,
): Promise<Examples> {
  const rows = witnessed.filter((row) => !at(spec.properties, row).tuned);
  if (!rows.length || !sightings.length) return new Examples(sightings, spec, targets);
  const untrained = model.weights.scorer;
  const scored = async (teacher: Examples): Promise<Examples> => {
    const scorer = (model.weights.scorer = untrained.slice());
    const rescored = await trainScorer(
      scorer,
      rows,
      sightings,
      (one, row) => teacher.relation(one, row),
      random,
    );
    return new Examples(rescored, spec, targets);
  };
  const first = await scored(new Examples([], spec, targets));
  const doubted = screened(first, settings, model, random);
  first.drop(doubted);
  return doubted.length ? scored(first) : first;
}
