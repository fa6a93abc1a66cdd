// A seeded model and seeded groups, of the sizes that Wikipedia's pages have. No file or server is read.
import { clamp, uniq } from 'es-toolkit';
import type { ModelSpec } from '../../../schemas/model.js';
import { STATE_WIDTH } from '../../../src/core/encoder.js';
import { range } from '../../../src/core/lists.js';
import { blankSpec, PROFILES } from '../../../src/core/model/profiles.js';
import {
  denseShapes,
  growModel,
  isOfLayer,
  isTable,
  shapes,
  type Model,
} from '../../../src/core/model/weights.js';
import { hashText, Random } from '../../../src/core/random.js';
import { NONE, type Tokens, type View } from '../../../src/extract/features.js';
import { batchesByLength } from '../../../src/extract/network/batches.js';
import { roleSlots, type RoleSlot } from '../../../src/extract/network/role-head.js';
import { LAYER_TOKENS } from '../../../src/train/extractor-training.js';
import { below, logNormal, zipf } from '../draws.js';

const [PROPERTIES, ROLES] = [86, 12];
const MEDIAN_TOKENS = 22;
const [SUPPLEMENTED_SHARE, QUALIFIED_SHARE, TWO_CLAIMS_SHARE] = [0.2, 0.25, 0.2];

/** In word pieces. */
const [MENTION_PIECES, SPLIT_WORD_SHARE, STATE_ROWS] = [3, 0.1, 4096];

export type TwinProfile = ModelSpec['profile'];

/** Whether the profile has transformer layers, or else a BiLSTM. */
export const hasLayers = (profile: TwinProfile): boolean => !PROFILES[profile].sizes.words;

/** Every sentence's states are a run of these rows, and its key is the number of the first. */
export const STATES = ((random): Int8Array =>
  Int8Array.from({ length: STATE_ROWS * STATE_WIDTH }, () => below(random, 65) - 32))(new Random(3));

const statesFrom = (row: number, count: number): Int8Array =>
  STATES.subarray(row * STATE_WIDTH, (row + count) * STATE_WIDTH);

/**
 * Every round has inputs of its own, since a stream never repeats its shapes, and both libraries cache code by shape.
 * The first `warmUp` rounds let V8 and oneDNN compile. `check` is what the engines must agree on: it is small, so that
 * even a software adapter gets through it. Only `layers` and the second input of `check` go through any transformer layers.
 * The others start from states that were served.
 */
export const TASKS = {
  edit: { warmUp: 12, inputs: 16, groups: 6, sentences: 4 },
  page: { warmUp: 8, inputs: 2, groups: 75, sentences: 45 },
  train: { warmUp: 60, inputs: 1, groups: undefined, sentences: 0 },
  layers: { warmUp: 3, inputs: 1, groups: undefined, sentences: 0 },
  check: { warmUp: 0, inputs: 2, groups: 8, sentences: 12 },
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
  /** The properties that each group is read for, and those that all are trained on. */
  asked: number[][];
  trained: number[];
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
  const own = shapes(model.spec)
    .filter(([name, [rows]]) => rows && (isTable(name) || isOfLayer(name) || name in denseShapes(model.spec)))
    .filter(([name]) => !hasLayers(profile) || !/^(?:forward|backward)/.test(name));
  // These start at zero, which would leave nothing to compare.
  for (const [name] of own.filter(([name]) => isTable(name) || /outputKernel/i.test(name)))
    model.weights[name] = model.weights[name].map(() => random.next() - 0.5);
  for (const [name, [rows]] of own.filter(([name]) => isOfLayer(name)))
    model.weights[name] = model.weights[name].map(() => (2 * random.next() - 1) / Math.sqrt(rows));
  return { model, shapes: own };
}

const bagOf = (size: number, random: Random): number[] => range(size).map(() => zipf(random, 2 ** 16));

function sentenceOf(profile: TwinProfile, random: Random): Tokens {
  const length = clamp(Math.round(logNormal(random, MEDIAN_TOKENS, 0.45)), 5, 80);
  const referents = range(length).map((token) => (random.chance(0.15) ? token + 1 : NONE));
  if (!hasLayers(profile))
    return { referents, bags: referents.map((referent) => bagOf(referent === NONE ? 3 : 8, random)) };
  const tokens = referents.flatMap((referent, token) =>
    range(referent === NONE ? 1 + Number(random.chance(SPLIT_WORD_SHARE)) : MENTION_PIECES).map(() => token),
  );
  const row = below(random, STATE_ROWS - tokens.length);
  return {
    referents,
    bags: [],
    pieces: { key: String(row), states: statesFrom(row, tokens.length), tokens },
  };
}

function viewOf(tokens: Tokens, main: boolean, isServed: boolean, random: Random): View {
  const { pieces, referents } = tokens;
  const anywhere = (): number => below(random, referents.length);
  const [subjectAt, valueAt] = [random.chance(0.7) ? anywhere() : NONE, main ? anywhere() : NONE];
  const states = pieces && isServed ? statesFrom(Number(pieces.key), referents.length) : undefined;
  return { sentence: 0, tokens, subjectAt, valueAt, main, context: bagOf(10, random), states };
}

/** Groups in the product's own batches, each with its role slots and its targets. */
function batchesOf(
  count: number,
  nextSentence: () => Tokens,
  isServed: boolean,
  random: Random,
): WorkloadBatch[] {
  const groups = range(count).map(() => ({
    views: range(random.chance(SUPPLEMENTED_SHARE) ? random.pick([2, 3]) : 1).map((i) =>
      viewOf(nextSentence(), !i, isServed, random),
    ),
    claims: range(random.chance(TWO_CLAIMS_SHARE) ? 2 : 1).map(() => below(random, PROPERTIES)),
    isQualified: random.chance(QUALIFIED_SHARE),
  }));
  return batchesByLength(groups, ({ views }) => views, isServed ? undefined : LAYER_TOKENS).map((batch) => {
    const trained = uniq(batch.flatMap(({ claims }) => claims));
    const slots = batch.flatMap(({ views, claims: [property = 0], isQualified }, group) =>
      isQualified ? roleSlots(views, group, property) : [],
    );
    return {
      groups: batch.map(({ views }) => views),
      asked: batch.map(({ claims }) => claims),
      trained,
      slots,
      relationTargets: batch.flatMap(({ claims }) => trained.map((i) => Number(claims.includes(i)))),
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
  return range(Math.min(inputs, most)).map((input) => {
    const isServed = task !== 'layers' && !(task === 'check' && input);
    // A page's candidates share its sentences, while a training batch is drawn from many pages.
    const shared = range(sentences).map(() => sentenceOf(profile, random));
    return batchesOf(
      groups,
      () => (sentences ? random.pick(shared) : sentenceOf(profile, random)),
      isServed,
      random,
    );
  });
}
