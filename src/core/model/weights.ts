import type { ModelSpec } from '../../../schemas/model.js';
import { PAIR_WIDTH, STATE_WIDTH } from '../encoder.js';
import type { Random } from '../random.js';

const POSITION_ROWS = 128;
const CONTEXT_ROWS = 2 ** 12;
const INDICATORS = 3;
/** The pair scorer's logit for a property that it has yet to learn. */
const UNKNOWN_PROPERTY = -6;

export type Shape = readonly [rows: number, columns: number];

/* eslint-disable @typescript-eslint/explicit-function-return-type -- each table's keys are the weights' names */

/** Looked up, and updated, a row at a time. */
export function tableShapes({ sizes: { words, position, hidden } }: ModelSpec) {
  return {
    words: [words?.rows ?? 0, words?.width ?? 0],
    /** Where a word piece stands to the pair, as the transformer layers are told. */
    places: [words ? 0 : POSITION_ROWS, STATE_WIDTH],
    positions: [POSITION_ROWS, position ?? hidden],
    contexts: [CONTEXT_ROWS, hidden],
  } as const;
}

export function denseShapes({ sizes, properties, roles }: ModelSpec) {
  const { words, position = 0, hidden, filters, window } = sizes;
  const sentenceLstm = [words ? words.width + 2 * position + hidden / 2 : 0, 2 * hidden] as const;
  return {
    stateKernel: [words ? 0 : STATE_WIDTH, hidden],
    forwardKernel: sentenceLstm,
    forwardBias: [1, 2 * hidden],
    backwardKernel: sentenceLstm,
    backwardBias: [1, 2 * hidden],
    convolutionKernel: [window * hidden, filters],
    convolutionBias: [1, filters],
    transformKernel: [3 * filters + 2 * hidden, 4 * hidden],
    transformBias: [1, 4 * hidden],
    query: [hidden, hidden],
    key: [hidden, hidden],
    value: [hidden, hidden],
    attentionOutput: [hidden, hidden],
    relations: [properties.length, hidden],
    gateKernel: [hidden, hidden],
    gateBias: [1, hidden],
    candidateKernel: [hidden, hidden],
    candidateBias: [1, hidden],
    outputKernel: [properties.length, hidden],
    outputBias: [properties.length, 1],
    roleProperties: [properties.length, hidden],
    roleHiddenKernel: [4 * hidden, hidden],
    roleOutputKernel: [roles.length, hidden],
    roleOutputBias: [roles.length, 1],
  } as const;
}

function policyShapes({ sizes, properties }: ModelSpec) {
  const state = 3 * sizes.filters + 1;
  return {
    mainPolicy: [properties.length, state],
    supplementaryPolicy: [1, state],
    indicatorPolicy: [1, INDICATORS + 1],
    /** α and β of Eq. 2. */
    policyMix: [1, 2],
  } as const;
}

/* eslint-enable */

const LAYER_KERNELS = {
  project: [STATE_WIDTH, 3 * STATE_WIDTH],
  mix: [STATE_WIDTH, STATE_WIDTH],
  mixed: [1, STATE_WIDTH],
  expand: [STATE_WIDTH, 4 * STATE_WIDTH],
  contract: [4 * STATE_WIDTH, STATE_WIDTH],
  contracted: [1, STATE_WIDTH],
} as const;
export const LAYERS = [1, 2] as const;

export type LayerPart = keyof typeof LAYER_KERNELS;
export type LayerName = `${LayerPart}${'Kernel' | 'Bias'}${(typeof LAYERS)[number]}`;

/** The two transformer layers, which began as the encoder's top two. A norm's kernel is its gain. */
export function layerShapes({ sizes }: ModelSpec): [LayerName, Shape][] {
  return (sizes.words ? [] : LAYERS).flatMap((layer) =>
    (Object.keys(LAYER_KERNELS) as LayerPart[]).flatMap((part): [LayerName, Shape][] => [
      [`${part}Kernel${layer}`, LAYER_KERNELS[part]],
      [`${part}Bias${layer}`, [1, LAYER_KERNELS[part][1]]],
    ]),
  );
}

export type TableName = keyof ReturnType<typeof tableShapes>;
export type DenseName = keyof ReturnType<typeof denseShapes>;
export type WeightName = TableName | DenseName | LayerName | keyof ReturnType<typeof policyShapes> | 'scorer';

export function isTable(name: WeightName): name is TableName {
  return ['words', 'places', 'positions', 'contexts'].includes(name);
}

export function isOfLayer(name: WeightName): name is LayerName {
  return /\d$/.test(name);
}

/** The pair scorer, the extractor and the noise filter. Weights live in plain arrays, so a model is the same on every backend. */
export interface Model {
  spec: ModelSpec;
  weights: Record<WeightName, Float32Array>;
}

export function shapes(spec: ModelSpec): [WeightName, Shape][] {
  return Object.entries({
    ...tableShapes(spec),
    ...denseShapes(spec),
    ...policyShapes(spec),
    ...Object.fromEntries(layerShapes(spec)),
    scorer: [spec.properties.length, PAIR_WIDTH + 1],
  }) as [WeightName, Shape][];
}

export function assemble(spec: ModelSpec, valuesOf: (name: WeightName, shape: Shape) => Float32Array): Model {
  const entries = shapes(spec).map(([name, shape]) => [name, valuesOf(name, shape)]);
  return { spec, weights: Object.fromEntries(entries) as Model['weights'] };
}

function initialValues(
  name: WeightName,
  [rows, columns]: Shape,
  spec: ModelSpec,
  random: Random,
): Float32Array {
  const values = new Float32Array(rows * columns);
  if (name === 'policyMix') return values.fill(0.5);
  // Both agents start by keeping: a filter that starts by dropping starves the extractor that rewards it.
  if (name.endsWith('Policy')) return values.map((_, i) => ((i + 1) % columns ? 0 : 0.5));
  if (name === 'scorer') return values.map((_, i) => ((i + 1) % columns ? 0 : UNKNOWN_PROPERTY));
  // The extractor corrects the pair scorer, so it starts by changing nothing.
  if (/outputKernel$/i.test(name) || isOfLayer(name)) return values;
  if (name === 'forwardBias' || name === 'backwardBias' || name === 'transformBias') {
    return values.fill(1, columns / 4, columns / 2);
  }
  // Beside pre-trained words, positions that start from nothing would be slow to count.
  if (name === 'positions' && spec.sizes.position) return values.map(() => random.next() - 0.5);
  // A feature that training never meets then adds nothing.
  if (isTable(name) || name.endsWith('Bias')) return values;
  const limit = Math.sqrt(6 / (rows + columns));
  return values.map(() => (2 * random.next() - 1) * limit);
}

const BY_PROPERTY: WeightName[] = [
  'relations',
  'outputKernel',
  'outputBias',
  'roleProperties',
  'mainPolicy',
  'scorer',
];
const BY_ROLE: WeightName[] = ['roleOutputKernel', 'roleOutputBias'];

/** What a weight's rows stand for. One that belongs to no property or role counts as a single row. */
function rowNames(name: WeightName, { properties, roles }: ModelSpec): string[] {
  if (BY_PROPERTY.includes(name)) return properties.map(({ id }) => id);
  return BY_ROLE.includes(name) ? roles.map(({ id }) => id) : [name];
}

/** A model for `spec` that starts from a copy of `earlier`, with fresh rows for new properties and roles. */
export function growModel(spec: ModelSpec, earlier: Model | undefined, random: Random): Model {
  return assemble(spec, (name, shape) => {
    const values = initialValues(name, shape, spec, random);
    const rows = rowNames(name, spec);
    const width = values.length / rows.length;
    for (const [from, row] of earlier ? rowNames(name, earlier.spec).entries() : []) {
      const copied = earlier?.weights[name].subarray(from * width, (from + 1) * width);
      if (copied && rows.includes(row)) values.set(copied, rows.indexOf(row) * width);
    }
    return values;
  });
}

/** A model that knows no property. It keeps only the transformer layers of `earlier`, where its profile has them. */
export function withNewHeads(spec: ModelSpec, earlier: Model, random: Random): Model {
  if (!spec.sizes.words && earlier.spec.sizes.words) throw new Error('A BiLSTM has no layers to start from');
  return assemble(spec, (name, shape) =>
    isOfLayer(name) ? earlier.weights[name] : initialValues(name, shape, spec, random),
  );
}
