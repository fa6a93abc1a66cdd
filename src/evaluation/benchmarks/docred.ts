import type { ModelFiles } from '../../../schemas/model.js';
import type { AnnotatedText } from '../../corpora/annotated-text.js';
import { docRedTexts } from '../../corpora/docred.js';
import { lessonsOf } from '../../corpora/lessons.js';
import { withGivenSpans, type LinkedText } from '../../corpora/linked-text.js';
import type { Located } from '../../corpora/located.js';
import { valueKey } from '../../facts/identity.js';
import { sortedUnion, sum } from '../../lists.js';
import { isHeldOut } from '../../model/training/held-out.js';
import { trainModel } from '../../pipeline/train-model.js';
import { UsageError } from '../../ports/errors.js';
import type { Reader } from '../../ports/tensors.js';
import type { Report } from '../benchmark.js';
import { decodeText, Matches, matchRows, thingKey, type ExtractionEvaluation } from '../extraction.js';
import { limited, split } from '../sampling.js';

/** Tan et al. found 28.1 facts in a training document where DocRED marks 12.5. */
const FACTS_PER_LABEL = 28.1 / 12.5;
const EMPTY_SHARE = 0.25;

interface Triple {
  subject: string;
  property: string;
  value: string;
}

async function scoredTriples(
  linked: LinkedText,
  model: ModelFiles,
  reader: Reader,
): Promise<(Triple & { score: number })[]> {
  return (await decodeText(linked, model, reader)).flatMap(({ subject, verdicts }) =>
    [...verdicts.keys()].map(({ property, value, score }) => ({
      subject: subject.id,
      property,
      value: valueKey(value),
      score,
    })),
  );
}

/** The score above which these texts would yield `factsPerLabel` times as many facts as they have labels. */
async function thresholdOf(
  texts: AnnotatedText[],
  model: ModelFiles,
  reader: Reader,
  factsPerLabel: number,
): Promise<number> {
  const scores: number[] = [];
  for (const text of texts)
    scores.push(...(await scoredTriples(withGivenSpans(text), model, reader)).map(({ score }) => score));
  if (!texts.length) throw new UsageError('Too few documents are held out to set a threshold: raise --limit');
  // Where the model offers fewer facts than that, all of them are wanted.
  return (
    scores.sort((a, b) => b - a)[Math.round(factsPerLabel * sum(texts.map(({ facts }) => facts.length)))] ?? 0
  );
}

function sharesSentence(linked: LinkedText): (triple: Triple) => boolean {
  const sentences = linked.text.sentences.map(
    ({ spans }) => new Set(spans.map(({ thing }) => thingKey(linked, thing))),
  );
  return ({ subject, value }) => sentences.some((things) => things.has(subject) && things.has(value));
}

/** Re-DocRED: which facts hold among a document's given entities? With `dev`, a fifth of DocRED stands in for it. */
export async function evaluateDocRed(
  files: Record<'train' | 'test', Located>,
  evaluation: ExtractionEvaluation,
): Promise<Report> {
  const { tensors, settings, seeds, dev, limit, onStep } = evaluation;
  const all = limited(docRedTexts(files.train), limit);
  const { train, test } = dev
    ? split(all, ({ id }) => id, true)
    : { train: all, test: docRedTexts(files.test) };
  const properties = sortedUnion(train.map(({ facts }) => facts.map(({ property }) => property)));
  function* lessons(): Generator<ReturnType<typeof lessonsOf>[number]> {
    for (const text of train) yield* lessonsOf(withGivenSpans(text), { properties, emptyShare: EMPTY_SHARE });
  }
  const runs: Map<string, Matches>[] = [];
  for (const seed of seeds) {
    onStep(`Training with seed ${seed}`);
    const model = await trainModel(lessons(), tensors, { ...settings, seed });
    const heldOut = train.filter(({ id }) => isHeldOut({ subject: id }));
    const threshold = await thresholdOf(heldOut, model, tensors, dev ? 1 : FACTS_PER_LABEL);
    const [whole, within, across] = [new Matches(), new Matches(), new Matches()];
    for (const linked of test.map(withGivenSpans)) {
      const found = (await scoredTriples(linked, model, tensors)).filter(({ score }) => score > threshold);
      const wanted = linked.text.facts.map(({ subject, property, value }) => ({
        subject: thingKey(linked, subject),
        property,
        value: thingKey(linked, value),
      }));
      const isWithin = sharesSentence(linked);
      const count = (matches: Matches, counts: (triple: Triple) => boolean): void => {
        const keys = (triples: Triple[]): string[] =>
          triples.filter(counts).map(({ subject, property, value }) => `${subject}|${property}|${value}`);
        matches.add(keys(found), keys(wanted));
      };
      count(whole, () => true);
      count(within, isWithin);
      count(across, (triple) => !isWithin(triple));
    }
    runs.push(
      new Map(Object.entries({ All: whole, 'Within a sentence': within, 'Across sentences': across })),
    );
  }
  return {
    caption: `Micro-averaged, in percent, on ${test.length} documents with their entities given, after training on ${train.length}.`,
    rows: matchRows(runs),
  };
}
