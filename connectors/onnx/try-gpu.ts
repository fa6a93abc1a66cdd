import type { EncoderFiles } from '../../schemas/model.js';
import type { EncodedWindow } from '../../src/core/encoder.js';
import { sum } from '../../src/core/lists.js';
import { Tokenizer } from '../../src/encode/tokenizer.js';
import type { Gpu } from '../tensors/devices.js';
import { openEncoder } from './encoder.js';

/** Four times over, it is a window of the usual length. */
const TEXT =
  'Runa Holm (born 3 May 1950) is a Swedish engineer. She studied in Lunsby, and in 1987 founded Halm AB, which makes pumps for ships. ';
/** Int8 products move the states by some 4% of their length, and a fault by all of it. */
const MOST_DEVIATION = 0.15;

async function timed(files: EncoderFiles, gpu?: Gpu): Promise<{ states: number[]; ms: number }> {
  const encoder = await openEncoder(files, gpu);
  const words = new Tokenizer(encoder.vocabulary).words(TEXT.repeat(4));
  const pieces = words.flatMap(({ pieces }) => pieces);
  const shapes = words.flatMap(({ pieces, shape }) => pieces.map(() => shape));
  const encode = (): Promise<EncodedWindow> => encoder.encode(pieces, shapes, [{ first: 1, last: 2 }]);
  // The first call compiles the kernels.
  await encode();
  const started = performance.now();
  return { states: [...(await encode()).states], ms: performance.now() - started };
}

const lengthOf = (vector: number[]): number => Math.sqrt(sum(vector.map((value) => value ** 2)));

/** How many times as fast as one core the GPU encodes a window. It throws if their results differ. */
export async function tryGpu(files: EncoderFiles, gpu: Gpu): Promise<number> {
  const [tried, sure] = [await timed(files, gpu), await timed(files)];
  const deviation = lengthOf(sure.states.map((state, i) => state - tried.states[i]!)) / lengthOf(sure.states);
  if (!(deviation < MOST_DEVIATION)) throw new Error("its results are not the CPU's");
  return sure.ms / tried.ms;
}
