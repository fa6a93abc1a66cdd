import type { ModelSpec } from '../../schemas/model.js';
import type { Random } from '../random.js';

const POSITION_ROWS = 128;
const CONTEXT_ROWS = 2 ** 13;
const STANDING_ROWS = 2 ** 13;
const INDICATORS = 3;

export type Shape = readonly [rows: number, columns: number];

/* eslint-disable @typescript-eslint/explicit-function-return-type -- each table's keys are the weights' names */

/** Looked up, and updated, a row at a time. */
export function tableShapes({ sizes }: ModelSpec) {
  return {
    words: [sizes.featureRows, sizes.embedding],
    positions: [POSITION_ROWS, sizes.position ?? sizes.hidden],
    contexts: [CONTEXT_ROWS, sizes.hidden],
  } as const;
}

export function denseShapes({ sizes, properties, roles }: ModelSpec) {
  const { embedding, position = 0, hidden, filters, window } = sizes;
  const sentenceLstm = [embedding + 2 * position + hidden / 2, 2 * hidden] as const;
  return {
    encoderKernel: [sizes.encoder ?? 0, embedding],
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

function screenShapes({ sizes, properties, roles }: ModelSpec) {
  return {
    pairCues: [sizes.pairRows, sizes.screen],
    pairOutputs: [properties.length, sizes.screen + 1],
    roleCues: [sizes.roleRows, sizes.screen],
    roleOutputs: [roles.length, sizes.screen + 1],
    pairStandingCues: [STANDING_ROWS, sizes.screen],
    pairStandingOutputs: [properties.length, sizes.screen + 1],
    roleStandingCues: [STANDING_ROWS, sizes.screen],
    roleStandingOutputs: [roles.length, sizes.screen + 1],
  } as const;
}

/* eslint-enable */

export type TableName = keyof ReturnType<typeof tableShapes>;
export type DenseName = keyof ReturnType<typeof denseShapes>;
export type WeightName =
  TableName | DenseName | keyof ReturnType<typeof policyShapes> | keyof ReturnType<typeof screenShapes>;

export function isTable(name: WeightName): boolean {
  return ['words', 'positions', 'contexts'].includes(name) || name.endsWith('Cues');
}

/** The screen, the extractor and the noise filter. Weights live in plain arrays, so a model is the same on every backend. */
export interface Model {
  spec: ModelSpec;
  weights: Record<WeightName, Float32Array>;
}

export function shapes(spec: ModelSpec): [WeightName, Shape][] {
  return Object.entries({
    ...tableShapes(spec),
    ...denseShapes(spec),
    ...policyShapes(spec),
    ...screenShapes(spec),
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
  // A standing counts for nothing until it is learned.
  if (name.endsWith('StandingOutputs')) return values;
  if (name.endsWith('Outputs')) return values.map((_, i) => ((i + 1) % columns ? random.next() - 0.5 : -4));
  if (/outputBias$/i.test(name)) return values.fill(-3);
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
  'pairOutputs',
  'pairStandingOutputs',
];
const BY_ROLE: WeightName[] = ['roleOutputKernel', 'roleOutputBias', 'roleOutputs', 'roleStandingOutputs'];

/** What a weight's rows stand for. One that belongs to no property or role counts as a single row. */
function rowNames(name: WeightName, { properties, roles }: ModelSpec): string[] {
  if (BY_PROPERTY.includes(name)) return properties.map(({ id }) => id);
  return BY_ROLE.includes(name) ? roles : [name];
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

/** Rows that are all alike, so that a rare property shares in what others learn, and that give nothing for equal inputs. */
function balancedRows([rows, columns]: Shape): Float32Array {
  const weightAt = (unit: number): number => (unit % 2 ? 1 : -1) * (0.1 + (unit >> 1) / columns);
  return new Float32Array(rows * columns).map((_, i) => ((i + 1) % columns ? weightAt(i % columns) : 0));
}

/** The model with a screen that has learned nothing. It shares all its other weights. */
export function withFreshScreen({ spec, weights }: Model, random: Random): Model {
  return assemble(spec, (name, shape) => {
    if (name.endsWith('StandingOutputs')) return balancedRows(shape);
    return name in screenShapes(spec) ? initialValues(name, shape, spec, random) : weights[name];
  });
}
