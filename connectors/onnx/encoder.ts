import type { InferenceSession, Tensor } from 'onnxruntime-common';
import { EncoderSpec } from '../../schemas/encoder.js';
import type { EncoderFiles } from '../../schemas/model.js';
import {
  PAIR_WIDTH,
  STATE_WIDTH,
  type EncodedMentions,
  type Encoder,
  type Matrix,
  type MentionPair,
  type PieceSpan,
  type RoleQuestion,
} from '../../src/core/encoder.js';
import { at } from '../../src/core/lists.js';
import { encoderFile, vocabularyOf } from '../../src/core/model/files.js';
import type { Gpu } from '../tensors/devices.js';
import { initializersIn, initializersOf, withInitializers } from './initializers.js';
import { loadRuntime, type Runtime } from './runtime.js';

const GRAPHS = ['pieces', 'encoder', 'mentions', 'pairs', 'roles'] as const;
type Graphs = Record<(typeof GRAPHS)[number], InferenceSession>;
type Feeds = Record<string, Tensor>;

interface Feeder {
  integers: (numbers: readonly number[], shape?: number[]) => Tensor;
  floats: (matrix: Matrix) => Tensor;
  bounds: (spans: readonly PieceSpan[]) => Feeds;
}

function feederOf({ Tensor }: Runtime): Feeder {
  const integers: Feeder['integers'] = (numbers, shape = [numbers.length]) =>
    new Tensor('int32', new Int32Array(numbers), shape);
  return {
    integers,
    floats: ({ data, columns }) => new Tensor('float32', data, [data.length / columns, columns]),
    bounds: (spans) => ({
      first: integers(spans.map(({ first }) => first)),
      last: integers(spans.map(({ last }) => last)),
    }),
  };
}

function matrixOf({ data, dims }: Tensor): Matrix {
  return { data: data as Float32Array, columns: dims[1] ?? 0 };
}

/** `outputs` must be the graph's first few, as version 1.17 of the runtime names its results by their places. */
async function run<Name extends string>(
  graph: InferenceSession,
  feeds: Feeds,
  ...outputs: Name[]
): Promise<Record<Name, Tensor>> {
  return (await graph.run(feeds, outputs)) as Record<Name, Tensor>;
}

const UNUSED_SCORER = new Float32Array(PAIR_WIDTH + 1);

async function encodeMentions(
  graphs: Graphs,
  { integers, floats }: Feeder,
  window: Feeds,
  rowOfProperty: (property: string) => number,
): Promise<EncodedMentions> {
  const { antecedents, ...sides } = (await graphs.mentions.run(window)) as Feeds & { antecedents: Tensor };
  const onPairs = async (
    output: 'pairs' | 'properties',
    pairs: readonly MentionPair[],
    scorer: Float32Array = UNUSED_SCORER,
  ): Promise<Tensor> => {
    const feeds = {
      ...sides,
      subjects: integers(pairs.map(([subject]) => subject)),
      values: integers(pairs.map(([, value]) => value)),
      scorer: floats({ data: scorer, columns: PAIR_WIDTH + 1 }),
    };
    return (await run(graphs.pairs, feeds, ...new Set(['properties', output] as const)))[output];
  };
  async function roles(questions: readonly RoleQuestion[]): Promise<Matrix> {
    const [pairs, rows] = [[] as MentionPair[], new Map<number, number>()];
    const rowOf = (a: number, b: number): number => {
      const key = a * at(antecedents.dims, 0) + b;
      return rows.get(key) ?? rows.set(key, pairs.push([a, b]) - 1).size - 1;
    };
    const sides: number[] = [];
    for (const { subject, value, qualifier } of questions)
      sides.push(rowOf(subject, value), rowOf(subject, qualifier), rowOf(value, qualifier));
    const feeds = {
      pairs: await onPairs('pairs', pairs),
      triangles: integers(sides, [questions.length, 3]),
      properties: integers(questions.map(({ property }) => rowOfProperty(property))),
    };
    return matrixOf((await run(graphs.roles, feeds, 'roles')).roles);
  }
  return {
    antecedents: matrixOf(antecedents),
    vectors: async (pairs) => matrixOf(await onPairs('pairs', pairs)),
    properties: async (pairs, scorer) => matrixOf(await onPairs('properties', pairs, scorer)),
    roles,
  };
}

async function openGraphs(runtime: Runtime, files: EncoderFiles, gpu?: Gpu): Promise<Graphs> {
  const open = (name: string, model = encoderFile(files, `${name}.onnx`)): Promise<InferenceSession> =>
    gpu && name === 'encoder'
      ? runtime.open(withInitializers(encoderFile(files, 'encoder-gpu.onnx'), initializersIn(model)), gpu)
      : runtime.open(model);
  return Object.fromEntries(
    await Promise.all(GRAPHS.map(async (name) => [name, await open(name)])),
  ) as Graphs;
}

/** All of an encoder that the extractor needs. */
export function layersOf(files: EncoderFiles, runtime = loadRuntime(false)): Encoder['layers'] {
  // A copy, so that the other files need not stay in memory.
  const [layers, { floats }] = [new Uint8Array(encoderFile(files, 'layers.onnx')), feederOf(runtime)];
  return async (weights) => {
    const graph = await runtime.open(withInitializers(layers, initializersOf(weights)));
    return async (data) => {
      const { upper } = await run(graph, { lower: floats({ data, columns: STATE_WIDTH }) }, 'upper');
      return upper.data as Float32Array;
    };
  };
}

/** Opens the files that the starter's recipe exported. A `gpu` runs the encoder in floats, and the heads stay on the CPU. */
export async function openEncoder(files: EncoderFiles, gpu?: Gpu): Promise<Encoder> {
  const runtime = loadRuntime(gpu !== undefined);
  const [feeder, graphs] = [feederOf(runtime), await openGraphs(runtime, files, gpu)];
  const { integers, bounds } = feeder;
  const spec = EncoderSpec.parse(JSON.parse(new TextDecoder().decode(encoderFile(files, 'encoder.json'))));
  const rows = new Map(spec.properties.map(({ id }, row) => [id, row]));
  // The role head has one more row, for a property that it was not tuned with.
  const rowOfProperty = (property: string): number => rows.get(property) ?? rows.size;
  return {
    spec,
    vocabulary: vocabularyOf(files),
    embed: async (ids) =>
      matrixOf((await run(graphs.pieces, { pieces: integers(ids) }, 'embeddings')).embeddings),
    async encode(ids, shapes, spans) {
      const pieces = integers(ids);
      const { embeddings } = await run(graphs.pieces, { pieces }, 'embeddings');
      const feeds = { embeddings, shapes: integers(shapes), ...bounds(spans) };
      const { states, lower, kinds } = await run(graphs.encoder, feeds, 'states', 'lower', 'kinds');
      return {
        kinds: matrixOf(kinds),
        states: lower.data as Int8Array,
        mentions: (mentions) => {
          const kind = integers(mentions.map((mention) => spec.kinds.indexOf(mention.kind)));
          return encodeMentions(graphs, feeder, { pieces, states, ...bounds(mentions), kind }, rowOfProperty);
        },
      };
    },
    layers: layersOf(files, runtime),
  };
}
