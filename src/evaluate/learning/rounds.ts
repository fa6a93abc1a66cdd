import { LRUCache } from 'lru-cache';
import type { LabelledPage } from '../../../schemas/groups.js';
import type { ModelFiles, ModelSpec } from '../../../schemas/model.js';
import type { LearningOutcome } from '../../../schemas/trial.js';
import type { EncodedWindow, Encoder } from '../../core/encoder.js';
import { at, sum } from '../../core/lists.js';
import type { Model } from '../../core/model/weights.js';
import { UsageError } from '../../core/ports/errors.js';
import { Random } from '../../core/random.js';
import { secondsSince } from '../../core/stopwatch.js';
import { piecesKey } from '../../encode/window-reader.js';
import { GivenEncoder } from '../../train/documents.js';
import { countFacts } from '../../train/held-out.js';
import { reread, rereader } from '../../train/reread.js';
import { finishRound, trainReading, type RoundResult } from '../../train/round.js';
import type { RoundSettings } from '../../train/settings.js';
import { study, type RoundStart } from '../../train/study.js';
import { Targets } from '../../train/targets.js';
import { simulateReview } from './verdicts.js';

/** Rounds on one set of labels, which share all that the encoder does. It is plain data, as a `Trial` is. */
export interface LearningTrial {
  sample: LabelledPage[];
  /** With their true labels. */
  test: LabelledPage[];
  /** Its taught properties are those that are scored. */
  scored: ModelSpec;
  afresh: boolean;
  settings: RoundSettings;
  /** What each round changes of the settings, by its name. */
  rounds: Record<string, Partial<RoundSettings>>;
  /** Learn from this many verdicts in place of the labels, and score their property alone. */
  verdicts?: number;
  from?: ModelFiles;
}

/** The ways in which each round's model is decoded. The first is the one that would serve. */
const DECODINGS = ['samplerank', 'greedy', 'few labels'] as const;

const FEW_LABELS = 0.1;

function decodersOf({ model, lessons }: RoundResult, seed: number): ModelSpec['decoder'][] {
  const { decoder } = model.spec;
  return [
    { ...decoder, method: 'samplerank' },
    { ...decoder, method: 'greedy' },
    { ...decoder, method: 'samplerank', learned: lessons.learn(undefined, new Random(seed), FEW_LABELS) },
  ];
}

/** The word pieces of some 250 articles, which take 2 GB. */
const REMEMBERED_PIECES = 1_100_000;

/** Each round reads every page again. It gives no spans of its own, so the pieces and their shapes say all. */
function remembering(encoder: Encoder): Encoder {
  const windows = new LRUCache<string, EncodedWindow>({ maxSize: REMEMBERED_PIECES });
  return {
    ...encoder,
    async encode(pieces, shapes, spans) {
      const key = piecesKey({ pieces, shapes });
      const window = windows.get(key) ?? (await encoder.encode(pieces, shapes, spans));
      windows.set(key, window, { size: pieces.length });
      return window;
    },
  };
}

async function afterReview(
  trial: LearningTrial,
  start: RoundStart,
  targets: Targets,
): Promise<LearningTrial> {
  const { sample, scored, verdicts } = trial;
  if (!verdicts) return trial;
  const [read = []] = await reread(sample, [start.from], new GivenEncoder(start.encoder, start.language));
  const review = await simulateReview(read, { spec: start.from.spec, scored, targets }, verdicts);
  const properties = scored.properties.filter(({ id }) => id === review.property);
  return { ...trial, sample: review.sample, scored: { ...scored, properties } };
}

export async function runRounds(
  trial: LearningTrial,
  given: RoundStart,
  onProgress: (share: number) => void,
): Promise<LearningOutcome> {
  const start = { ...given, encoder: remembering(given.encoder) };
  const [started, targets] = [performance.now(), new Targets(trial.sample)];
  const { sample, test, scored, settings, rounds } = await afterReview(trial, start, targets);
  const names = Object.keys(rounds);
  const part = (n: number) => (share: number) => onProgress((n + share) / (names.length + 2));
  const studied = await study(sample, start, settings, part(0));
  const outcome: LearningOutcome = { v: 1, dropShares: {}, counts: {}, seconds: 0 };
  const trained: { name: string; model: Model; decoders: ModelSpec['decoder'][] }[] = start.afresh
    ? []
    : [{ name: 'before', model: start.from, decoders: [start.from.spec.decoder] }];
  for (const [n, name] of names.entries()) {
    const [own, progress] = [{ ...settings, ...rounds[name] }, part(1 + n)];
    // With no test page only the filter's rate is wanted, and it has had its say before the layers are trained.
    const isScored = test.length > 0;
    const reader =
      studied &&
      (await trainReading(studied, own, (share) => progress(share / 2), { trainsLayers: isScored }));
    if (!reader) throw new UsageError('These pages teach no property: give more, or check --wikidata');
    const { filter } = reader.trained;
    outcome.dropShares[name] =
      sum(filter.map(({ dropped }) => dropped)) / (sum(filter.map(({ seen }) => seen)) || 1);
    if (!isScored) continue;
    const result = await finishRound(reader, own, (share) => progress((1 + share) / 2));
    trained.push({ name, model: result.model, decoders: decodersOf(result, settings.seed) });
  }

  const models = trained.map(({ model }) => model);
  const readPage = rereader(models, studied!.given);
  for (const [done, page] of test.entries()) {
    for (const [n, read] of (await readPage(page)).entries())
      for (const [i, decoder] of at(trained, n).decoders.entries()) {
        const counts = await countFacts(read, { ...at(models, n).spec, decoder }, scored, targets);
        (outcome.counts[`${at(trained, n).name}, ${at(DECODINGS, i)}`] ??= []).push(counts);
      }
    part(1 + names.length)((done + 1) / test.length);
  }
  return { ...outcome, seconds: secondsSince(started) };
}
