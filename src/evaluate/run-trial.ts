import type { TrialOutcome } from '../../schemas/trial.js';
import type { Signature } from '../../schemas/model.js';
import type { Encoder } from '../core/encoder.js';
import { at, range } from '../core/lists.js';
import type { MainState } from '../train/filter/labels.js';
import { noiseFilter } from '../train/filter/noise-filter.js';
import type { Group } from '../extract/network/classifier.js';
import { blankSpec, PROFILES } from '../core/model/profiles.js';
import { Random } from '../core/random.js';
import { secondsSince } from '../core/stopwatch.js';
import { pretrainWords } from '../train/word-vectors.js';
import { growModel, withNewHeads, type Model } from '../core/model/weights.js';
import { joined } from './architectures.js';
import { Classifier } from './classifier.js';
import { serveStates } from './frozen-states.js';
import type { Instance, Trial } from './trial.js';
import type { WordedGroup } from './worded.js';

/** The paper trains the SDE 8 times for every 20 of the RE. */
const AGENT_STEPS_PER_STEP = 8 / 20;

/** A training instance, with the filter's last verdict on it. */
interface Judged extends Omit<Instance, 'choices'> {
  choices: Group[];
  /** Absent until the extractor has picked one of several choices. */
  views?: Group;
  keep: number;
  dropped: boolean;
}

/** A trial's `from`, opened. */
export interface Pretrained {
  model: Model;
  encoder: Encoder;
}

async function freshModel(
  { classes, train, test, settings: { profile } }: Trial,
  from: Pretrained | undefined,
  random: Random,
): Promise<Model> {
  const properties = range(classes)
    .map(String)
    .map((id): Signature => ({
      id,
      label: id,
      subject: [],
      value: [],
      singleValued: false,
      taught: [],
      roles: [],
    }));
  const spec = { ...blankSpec(profile, from?.model.spec.encoder ?? ''), properties };
  const model = from ? withNewHeads(spec, from.model, random) : growModel(spec, undefined, random);
  // In the stream the output starts at zero, as a correction. Here it is the whole answer.
  const limit = Math.sqrt(6 / (classes + spec.sizes.hidden));
  model.weights.outputKernel = model.weights.outputKernel.map(() => (2 * random.next() - 1) * limit);

  const viewsOf = (instances: Instance[]): WordedGroup => instances.flatMap(({ choices }) => choices.flat());
  if (from) await serveStates(viewsOf([...train, ...test]), model, from.encoder);
  if (PROFILES[profile].pretrainsWords)
    pretrainWords(
      model,
      viewsOf(train).map(({ tokens }) => tokens),
      random,
    );
  return model;
}

/** Picks each instance's likeliest choice, and gives how the extractor sees it. */
function statesOf(classifier: Classifier, instances: Judged[], mainOnly: boolean): MainState[] {
  const groups = instances.flatMap(({ choices }) =>
    choices.map((views) => (mainOnly ? views.slice(0, 1) : views)),
  );
  const classified = classifier.classify(groups);
  let next = 0;
  return instances.map((instance) => {
    const { label: property, choices, reading, corroborated } = instance;
    const states = choices.map((views) => {
      const { probabilities, vector } = at(classified, next++);
      return { views, property, reading, corroborated, vector, reward: at(probabilities, property) };
    });
    const best = states.reduce((a, b) => (b.reward > a.reward ? b : a));
    instance.views = best.views;
    return best;
  });
}

/** Algorithm 1 on a benchmark: an epoch of the extractor alone, and then the filter and the extractor in turn. */
export async function runTrial(
  trial: Trial,
  onProgress: (share: number) => void = () => undefined,
  from?: Pretrained,
): Promise<TrialOutcome> {
  const started = performance.now();
  const { settings } = trial;
  const { epochs, architecture, agent, profile } = settings;
  // The filter draws from a generator of its own, so that filters are compared on the same batches as far as they can be.
  const [random, filterRandom] = [new Random(settings.seed), new Random(-1 - settings.seed)];
  const asRead = (views: Group): Group => (architecture === 're' ? views : joined(views));
  const model = await freshModel(trial, from, random);
  const classifier = new Classifier(model, settings, random);
  const filter = noiseFilter(settings, model, filterRandom);

  const train = trial.train.map((instance): Judged => {
    const choices = instance.choices.map(asRead);
    return {
      ...instance,
      choices,
      views: choices.length === 1 ? choices[0] : undefined,
      keep: 1,
      dropped: false,
    };
  });
  const doubted = train.filter(
    ({ trusted, choices }) => !trusted && (settings.filter !== 'none' || choices.length > 1),
  );
  for (const epoch of range(epochs)) {
    if (epoch > 0) {
      const { keep, dropped } = filter(statesOf(classifier, doubted, agent !== undefined));
      doubted.forEach((instance, i) => Object.assign(instance, { keep: keep[i], dropped: dropped[i] }));
    }
    const kept = train.flatMap(({ label, views, keep, dropped }) =>
      views && !dropped ? [{ label, views, keep }] : [],
    );
    if (epoch > 0)
      classifier.teachAgent(kept, (AGENT_STEPS_PER_STEP * kept.length) / PROFILES[profile].batch);
    await classifier.learn(kept, epoch / epochs, (epoch + 1) / epochs);
    onProgress((epoch + 1) / epochs);
  }

  const tested = classifier.classify(
    classifier.select(trial.test.map(({ choices }) => asRead(at(choices, 0)))),
  );
  const rounded = (value: number): number => Number(value.toPrecision(5));
  return {
    v: 1,
    probabilities: tested.map(({ probabilities }) => probabilities.map(rounded)),
    keep: train.map(({ keep }) => keep),
    dropped: train.map(({ dropped }) => dropped),
    seconds: secondsSince(started),
  };
}
