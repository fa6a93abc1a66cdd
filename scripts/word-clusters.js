// Distils src/model/word-clusters.json from all-MiniLM-L6-v2: its words, clustered twice by their embeddings.
// Stored models depend on that file, so a new one needs a new model format.
// Usage: npm install --no-save @huggingface/transformers && node scripts/word-clusters.js > FILE
import { pipeline } from '@huggingface/transformers';
import { chunks, groupBy, range } from '../dist/src/lists.js';
import { Random } from '../dist/src/random.js';

const [COARSE_CLUSTERS, WORDS_PER_FINE_CLUSTER, ITERATIONS] = [200, 10, 10];
const random = new Random(0);

function dot(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

function unit(vector) {
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((x) => x / length);
}

const meanOf = (vectors) =>
  vectors[0].map((_, i) => vectors.reduce((total, vector) => total + vector[i], 0) / vectors.length);

/** Spherical k-means. */
function cluster(words, count) {
  let clusters = random
    .shuffled(words)
    .slice(0, count)
    .map((word) => [word]);
  for (let i = 0; i < ITERATIONS; i++) {
    const centres = clusters.map((own) => unit(meanOf(own.map(({ vector }) => vector))));
    const nearest = ({ vector }) => {
      const likeness = centres.map((centre) => dot(centre, vector));
      return likeness.indexOf(Math.max(...likeness));
    };
    clusters = [...groupBy(words, nearest).values()];
  }
  return clusters;
}

const embed = await pipeline('feature-extraction', 'Xenova/all-MiniLM-L6-v2', { dtype: 'q8' });
const vocabulary = [...embed.tokenizer.get_vocab().keys()].filter((word) => /^[a-z]{2,}$/.test(word));
const vectors = [];
for (const words of chunks(vocabulary, 256)) {
  const { data, dims } = await embed(words, { pooling: 'mean', normalize: true });
  vectors.push(...range(words.length).map((i) => data.slice(i * dims[1], (i + 1) * dims[1])));
}
const centre = meanOf(vectors);
const words = vocabulary.map((word, i) => ({ word, vector: unit(vectors[i].map((x, j) => x - centre[j])) }));
const clusters = cluster(words, COARSE_CLUSTERS).map((coarse) =>
  cluster(coarse, Math.ceil(coarse.length / WORDS_PER_FINE_CLUSTER)).map((fine) =>
    fine.map(({ word }) => word).join(' '),
  ),
);
console.log(`[\n${clusters.map((coarse) => JSON.stringify(coarse)).join(',\n')}\n]`);
