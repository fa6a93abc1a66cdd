import { at, groupBy, sum } from '../core/lists.js';
import { sigmoid } from '../core/odds.js';
import type { Bag, Tokens } from '../extract/features.js';
import type { Random } from '../core/random.js';
import { lookUpBags } from '../extract/tensors/embedding.js';
import { tableShapes, type Model } from '../core/model/weights.js';

/** word2vec's own defaults, but for the passes. */
const [WINDOW, NEGATIVES, SUBSAMPLING, RATE, SMOOTHING] = [5, 5, 1e-3, 0.025, 0.75];
const PASSES = 3;
const DRAW_TABLE = 2 ** 18;
/** Bounds the time that a large sample takes. */
const MAX_TOKENS = 1_000_000;

interface Corpus {
  /** Each distinct bag is a word. */
  words: { bag: Bag; count: number }[];
  sentences: number[][];
}

function corpusOf(texts: Iterable<Tokens>): Corpus {
  const numbers = new Map<string, number>();
  const corpus: Corpus = { words: [], sentences: [] };
  const seen = new Set<string>();
  let tokens = 0;
  for (const { bags } of texts) {
    const keys = bags.map(String);
    if (seen.has(keys.join(' ')) || (tokens += bags.length) > MAX_TOKENS) continue;
    seen.add(keys.join(' '));
    corpus.sentences.push(
      keys.map((key, i) => {
        const number = numbers.get(key) ?? corpus.words.push({ bag: at(bags, i), count: 0 }) - 1;
        numbers.set(key, number);
        at(corpus.words, number).count++;
        return number;
      }),
    );
  }
  return corpus;
}

function drawTable({ words }: Corpus): Int32Array {
  const weights = words.map(({ count }) => count ** SMOOTHING);
  const [table, total] = [new Int32Array(DRAW_TABLE), sum(weights)];
  let share = 0;
  weights.forEach((weight, word) =>
    table.fill(word, share * DRAW_TABLE, Math.ceil((share += weight / total) * DRAW_TABLE)),
  );
  return table;
}

/** A bag's first feature, such as its shape, is shared by so many words that learning it would make them all alike. */
const ownFeatures = (bag: Bag): Bag => (bag.length > 1 ? bag.slice(1) : bag);

/** Skip-gram's vectors all lean one way. Each shared feature is set to take that lean out of the words that have it. */
function centre(table: Float32Array, width: number, bags: Bag[]): void {
  const rowOf = (feature: number): Float32Array =>
    table.subarray((feature % (table.length / width)) * width).subarray(0, width);
  for (const [shared, sharers] of groupBy(
    bags.filter(({ length }) => length > 1),
    (bag) => at(bag, 0),
  )) {
    const lean = new Float32Array(width);
    for (const feature of sharers.flatMap(ownFeatures))
      rowOf(feature).forEach((value, i) => (lean[i]! -= value / sharers.length));
    rowOf(shared).set(lean);
  }
}

/** Skip-gram with negative sampling, into the model's word table. A word's vector is that of its bag of features. */
export function pretrainWords(
  { spec, weights: { words: table } }: Model,
  texts: Iterable<Tokens>,
  random: Random,
): void {
  const [featureRows, width] = tableShapes(spec).words;
  const corpus = corpusOf(texts);
  const { words, sentences } = corpus;
  const [negatives, tokens] = [drawTable(corpus), sum(words.map(({ count }) => count))];
  const keepChances = words.map(
    ({ count }) => Math.sqrt((SUBSAMPLING * tokens) / count) + (SUBSAMPLING * tokens) / count,
  );
  const outputs = Float32Array.from(
    { length: words.length * width },
    () => (random.next() - 0.5) / Math.sqrt(width),
  );
  const change = new Float32Array(width);

  const learn = (vector: Float32Array, word: number, target: number, rate: number): void => {
    const first = word * width;
    let logit = 0;
    for (let i = 0; i < width; i++) logit += vector[i]! * outputs[first + i]!;
    const slope = rate * (target - sigmoid(logit));
    for (let i = 0; i < width; i++) {
      change[i]! += slope * outputs[first + i]!;
      outputs[first + i]! += slope * vector[i]!;
    }
  };

  for (let pass = 0, done = 0; pass < PASSES; pass++) {
    for (const sentence of random.shuffled(sentences)) {
      const rate = RATE * (1 - done++ / (PASSES * sentences.length));
      const kept = sentence.filter((word) => random.chance(at(keepChances, word)));
      kept.forEach((word, place) => {
        const bag = ownFeatures(at(words, word).bag);
        const [vector, reach] = [lookUpBags(table, width, [bag]), Math.ceil(random.next() * WINDOW)];
        change.fill(0);
        for (let i = Math.max(0, place - reach); i <= Math.min(kept.length - 1, place + reach); i++) {
          if (i === place) continue;
          learn(vector, at(kept, i), 1, rate);
          for (let n = 0; n < NEGATIVES; n++)
            learn(vector, negatives[Math.floor(random.next() * DRAW_TABLE)]!, 0, rate);
        }
        const scale = 1 / Math.sqrt(bag.length);
        for (const feature of bag)
          for (let i = 0, first = (feature % featureRows) * width; i < width; i++)
            table[first + i]! += scale * change[i]!;
      });
    }
  }
  centre(
    table,
    width,
    words.map(({ bag }) => bag),
  );
}
