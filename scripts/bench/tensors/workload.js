// A seeded model and seeded groups, of the sizes that Wikipedia's pages have. No file or server is read.
import { range } from '../../../dist/src/core/lists.js';
import { batchesByLength } from '../../../dist/src/extract/network/batches.js';
import { roleSlots } from '../../../dist/src/extract/network/role-head.js';
import { NONE } from '../../../dist/src/extract/features.js';
import { blankSpec, PROFILES } from '../../../dist/src/core/model/profiles.js';
import { hashText, Random } from '../../../dist/src/core/random.js';
import { denseShapes, growModel, tableShapes } from '../../../dist/src/core/model/weights.js';

const [PROPERTIES, ROLES] = [86, 12];
const MEDIAN_TOKENS = 22;
const SUPPLEMENTED_SHARE = 0.2;
const QUALIFIED_SHARE = 0.25;
const TWO_CLAIMS_SHARE = 0.2;

/**
 * Every round has inputs of its own, since a stream never repeats its shapes, and both libraries cache code by shape.
 * The first `warmUp` rounds let V8 and oneDNN compile.
 */
export const TASKS = {
  edit: { warmUp: 12, inputs: 16, groups: 6, sentences: 4 },
  page: { warmUp: 8, inputs: 2, groups: 75, sentences: 45 },
  train: { warmUp: 12, inputs: 1 },
};

/** Gives a model, and the names and shapes of its extractor's weights. */
export function seededModel(profile) {
  const random = new Random(1);
  const properties = range(PROPERTIES).map((i) => ({ id: `P${i + 1}`, roles: [] }));
  const roles = range(ROLES).map((i) => ({ id: `P${PROPERTIES + i + 1}` }));
  const model = growModel({ ...blankSpec(profile, ''), properties, roles }, undefined, random);
  // These start at zero, which would leave nothing to compare.
  for (const name of [...Object.keys(tableShapes(model.spec)), 'outputKernel', 'roleOutputKernel'])
    model.weights[name].forEach((_, i, table) => (table[i] = random.next() - 0.5));
  const shapes = Object.entries({ ...tableShapes(model.spec), ...denseShapes(model.spec) });
  return { model, shapes: shapes.filter(([, [rows]]) => rows) };
}

/** Features are drawn by Zipf's law, as words are. */
const bagOf = (size, random) => range(size).map(() => Math.floor(2 ** (16 * random.next())));

function sentenceOf(random) {
  const normal = Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  const length = Math.max(5, Math.min(80, Math.round(MEDIAN_TOKENS * Math.exp(0.45 * normal))));
  const referents = range(length).map((token) => (random.chance(0.15) ? token + 1 : NONE));
  return { referents, bags: referents.map((referent) => bagOf(referent === NONE ? 3 : 8, random)) };
}

function groupsOf(count, nextSentence, random) {
  const viewOf = (main) => {
    const tokens = nextSentence();
    const anywhere = () => random.pick(range(tokens.bags.length));
    const [subjectAt, valueAt] = [random.chance(0.7) ? anywhere() : NONE, main ? anywhere() : NONE];
    return { sentence: 0, tokens, subjectAt, valueAt, main, context: bagOf(10, random) };
  };
  return range(count).map(() => ({
    views: range(random.chance(SUPPLEMENTED_SHARE) ? random.pick([2, 3]) : 1).map((i) => viewOf(!i)),
    claims: range(random.chance(TWO_CLAIMS_SHARE) ? 2 : 1).map(() => random.pick(range(PROPERTIES))),
    isQualified: random.chance(QUALIFIED_SHARE),
  }));
}

/** The product's own buckets, each with its role slots and its targets. */
function batchesOf(groups, random) {
  return batchesByLength(groups, ({ views }) => views).map((batch) => {
    const slots = batch.flatMap(({ views, claims: [property], isQualified }, group) =>
      isQualified ? roleSlots(views, group, property) : [],
    );
    return {
      groups: batch.map(({ views }) => views),
      asked: batch.map(({ claims }) => claims),
      slots,
      relationTargets: batch.flatMap(({ claims }) =>
        range(PROPERTIES).map((i) => Number(claims.includes(i))),
      ),
      roleTargets: range(slots.length * ROLES).map(() => Number(random.chance(0.05))),
    };
  });
}

/** What the engines must agree on. It is small, so that even a software adapter gets through it. */
const CHECK = { inputs: 1, groups: 16, sentences: 12 };

/** One round's inputs, each as a list of batches. */
export function inputsOf(profile, { task, round = 0, most = Infinity }) {
  const random = new Random(hashText(`${task} ${round}`));
  const { inputs, groups = PROFILES[profile].batch, sentences } = task === 'check' ? CHECK : TASKS[task];
  return range(Math.min(inputs, most)).map(() => {
    // A page's candidates share its sentences, while a training batch is drawn from many pages.
    const shared = sentences && range(sentences).map(() => sentenceOf(random));
    const nextSentence = () => (shared ? random.pick(shared) : sentenceOf(random));
    return batchesOf(groupsOf(groups, nextSentence, random), random);
  });
}
