// A seeded model and seeded groups, of the sizes that Wikipedia's pages have. No file or server is read.
import { clamp } from 'es-toolkit';
import { range } from '../../../src/core/lists.js';
import { blankSpec, PROFILES } from '../../../src/core/model/profiles.js';
import { denseShapes, growModel, isTable, shapes, type Model } from '../../../src/core/model/weights.js';
import { hashText, Random } from '../../../src/core/random.js';
import { NONE, type Tokens, type View } from '../../../src/extract/features.js';
import { batchesByLength } from '../../../src/extract/network/batches.js';
import { roleSlots, type RoleSlot } from '../../../src/extract/network/role-head.js';
import { below, logNormal, zipf } from '../draws.js';

const [PROPERTIES, ROLES] = [86, 12];
const MEDIAN_TOKENS = 22;
const [SUPPLEMENTED_SHARE, QUALIFIED_SHARE, TWO_CLAIMS_SHARE] = [0.2, 0.25, 0.2];

/** The profiles whose sentence encoder is a BiLSTM, as the twin's is. */
export const TWIN_PROFILES = ['small', 'paper'] as const;
export type TwinProfile = (typeof TWIN_PROFILES)[number];

/**
 * Every round has inputs of its own, since a stream never repeats its shapes, and both libraries cache code by shape.
 * The first `warmUp` rounds let V8 and oneDNN compile. `check` is what the engines must agree on: it is small, so that
 * even a software adapter gets through it.
 */
export const TASKS = {
  edit: { warmUp: 12, inputs: 16, groups: 6, sentences: 4 },
  page: { warmUp: 8, inputs: 2, groups: 75, sentences: 45 },
  train: { warmUp: 12, inputs: 1, groups: undefined, sentences: 0 },
  check: { warmUp: 0, inputs: 1, groups: 16, sentences: 12 },
};
export type TaskName = keyof typeof TASKS;

export interface TaskRound {
  task: TaskName;
  round?: number;
  /** The most inputs that the round may have. */
  most?: number;
}

export interface WorkloadBatch {
  groups: View[][];
  /** The properties that each group is read for. */
  asked: number[][];
  slots: RoleSlot[];
  relationTargets: number[];
  roleTargets: number[];
}

/** Gives a model, and the names and shapes of its extractor's weights. */
export function seededModel(profile: TwinProfile): { model: Model; shapes: ReturnType<typeof shapes> } {
  const random = new Random(1);
  const blank = { label: '', subject: [], value: [], singleValued: false, taught: [], roles: [] };
  const properties = range(PROPERTIES).map((i) => ({ ...blank, id: `P${i + 1}` }));
  const roles = range(ROLES).map((i) => ({ ...blank, id: `P${PROPERTIES + i + 1}`, isString: false }));
  const model = growModel({ ...blankSpec(profile, ''), properties, roles }, undefined, random);
  const own = shapes(model.spec).filter(
    ([name, [rows]]) => rows && (isTable(name) || name in denseShapes(model.spec)),
  );
  // These start at zero, which would leave nothing to compare.
  for (const [name] of own.filter(([name]) => isTable(name) || /outputKernel/i.test(name)))
    model.weights[name] = model.weights[name].map(() => random.next() - 0.5);
  return { model, shapes: own };
}

const bagOf = (size: number, random: Random): number[] => range(size).map(() => zipf(random, 2 ** 16));

function sentenceOf(random: Random): Tokens {
  const length = clamp(Math.round(logNormal(random, MEDIAN_TOKENS, 0.45)), 5, 80);
  const referents = range(length).map((token) => (random.chance(0.15) ? token + 1 : NONE));
  return { referents, bags: referents.map((referent) => bagOf(referent === NONE ? 3 : 8, random)) };
}

function viewOf(tokens: Tokens, main: boolean, random: Random): View {
  const anywhere = (): number => below(random, tokens.bags.length);
  const [subjectAt, valueAt] = [random.chance(0.7) ? anywhere() : NONE, main ? anywhere() : NONE];
  return { sentence: 0, tokens, subjectAt, valueAt, main, context: bagOf(10, random) };
}

/** Groups in the product's own batches, each with its role slots and its targets. */
function batchesOf(count: number, nextSentence: () => Tokens, random: Random): WorkloadBatch[] {
  const groups = range(count).map(() => ({
    views: range(random.chance(SUPPLEMENTED_SHARE) ? random.pick([2, 3]) : 1).map((i) =>
      viewOf(nextSentence(), !i, random),
    ),
    claims: range(random.chance(TWO_CLAIMS_SHARE) ? 2 : 1).map(() => below(random, PROPERTIES)),
    isQualified: random.chance(QUALIFIED_SHARE),
  }));
  return batchesByLength(groups, ({ views }) => views).map((batch) => {
    const slots = batch.flatMap(({ views, claims: [property = 0], isQualified }, group) =>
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

/** One round's inputs, each as a list of batches. */
export function inputsOf(
  profile: TwinProfile,
  { task, round = 0, most = Infinity }: TaskRound,
): WorkloadBatch[][] {
  const random = new Random(hashText(`${task} ${round}`));
  const { inputs, groups = PROFILES[profile].batch, sentences } = TASKS[task];
  return range(Math.min(inputs, most)).map(() => {
    // A page's candidates share its sentences, while a training batch is drawn from many pages.
    const shared = range(sentences).map(() => sentenceOf(random));
    return batchesOf(groups, () => (sentences ? random.pick(shared) : sentenceOf(random)), random);
  });
}
