import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ort, { type InferenceSession, type Tensor } from 'onnxruntime-node';
import { ReaderSpec } from '../../schemas/reader.js';
import type {
  EncodedMentions,
  EncodedWindow,
  Encoder,
  Matrix,
  PieceSpan,
  RoleQuestion,
} from '../../src/core/encoder.js';
import { UsageError } from '../../src/ports/errors.js';
import { SPEC_FILE } from './folder.js';

const GRAPHS = ['encoder', 'mentions', 'pairs', 'roles'] as const;
type Graphs = Record<(typeof GRAPHS)[number], InferenceSession>;
type Feeds = Record<string, Tensor>;
type Pair = readonly [number, number];

function integers(numbers: readonly number[], shape = [numbers.length]): Tensor {
  const data = new BigInt64Array(numbers.length);
  numbers.forEach((number, n) => (data[n] = BigInt(number)));
  return new ort.Tensor('int64', data, shape);
}

function matrixOf({ data, dims }: Tensor): Matrix {
  return { data: data as Float32Array, columns: dims[1] ?? 0 };
}

function bounds(spans: readonly PieceSpan[]): Feeds {
  return { first: integers(spans.map(({ first }) => first)), last: integers(spans.map(({ last }) => last)) };
}

async function run<Name extends string>(
  graph: InferenceSession,
  feeds: Feeds,
): Promise<Record<Name, Tensor>> {
  return (await graph.run(feeds)) as Record<Name, Tensor>;
}

async function encodeMentions(graphs: Graphs, window: Feeds): Promise<EncodedMentions> {
  const { vectors, antecedents } = await run<'vectors' | 'antecedents'>(graphs.mentions, window);
  const onPairs = async (output: 'pairs' | 'properties', pairs: readonly Pair[]): Promise<Tensor> => {
    const [subjects, values] = [
      integers(pairs.map(([subject]) => subject)),
      integers(pairs.map(([, value]) => value)),
    ];
    return (await run<typeof output>(graphs.pairs, { ...window, vectors, subjects, values }))[output];
  };

  async function roles(questions: readonly RoleQuestion[]): Promise<Matrix> {
    const [pairs, rows] = [[] as Pair[], new Map<string, number>()];
    const rowOf = (...pair: Pair): number =>
      rows.get(pair.join()) ?? rows.set(pair.join(), pairs.push(pair) - 1).size - 1;
    const sides = questions.flatMap(({ subject, value, qualifier }) => [
      rowOf(subject, value),
      rowOf(subject, qualifier),
      rowOf(value, qualifier),
    ]);
    const feeds = {
      pairs: await onPairs('pairs', pairs),
      triangles: integers(sides, [questions.length, 3]),
      properties: integers(questions.map(({ property }) => property)),
    };
    return matrixOf((await run<'roles'>(graphs.roles, feeds)).roles);
  }

  return {
    antecedents: matrixOf(antecedents),
    properties: async (pairs) => matrixOf(await onPairs('properties', pairs)),
    roles,
  };
}

/** Opens a folder that the starter's recipe exported. Throws `UsageError` unless it is whole. */
export async function openEncoder(folder: string): Promise<Encoder> {
  const textOf = (name: string): string => new TextDecoder().decode(readFileSync(join(folder, name)));
  try {
    const spec = ReaderSpec.parse(JSON.parse(textOf(SPEC_FILE)));
    const vocabulary = textOf('vocab.txt').trimEnd().split(/\r?\n/);
    const sessions = GRAPHS.map(async (name) => [
      name,
      await ort.InferenceSession.create(join(folder, `${name}.onnx`), { intraOpNumThreads: 1 }),
    ]);
    const graphs = Object.fromEntries(await Promise.all(sessions)) as Graphs;
    return {
      spec,
      vocabulary,
      async encode(ids, shapes, spans): Promise<EncodedWindow> {
        const pieces = integers(ids);
        const { states, kinds } = await run<'states' | 'kinds'>(graphs.encoder, {
          pieces,
          shapes: integers(shapes),
          ...bounds(spans),
        });
        return {
          kinds: matrixOf(kinds),
          mentions: (mentions) => encodeMentions(graphs, { pieces, states, ...bounds(mentions) }),
        };
      },
    };
  } catch (error) {
    throw new UsageError(
      `${folder} is not a whole encoder folder (${(error as Error).message}): export it again`,
    );
  }
}
