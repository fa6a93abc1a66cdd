// A process that reads windows. It needs ONNX alone, and so takes half the memory of one with TensorFlow.
import type { EncoderFiles } from '../../schemas/model.js';
import type { Encoder } from '../../src/core/encoder.js';
import type { EncoderInput } from '../../src/encode/input.js';
import type { PairScorer } from '../../src/encode/pairs.js';
import { readWindow } from '../../src/encode/window-reader.js';
import { openEncoder } from '../onnx/encoder.js';
import { tryGpu } from '../onnx/try-gpu.js';
import { answerParent } from './answer-parent.js';
import type { Gpu } from './devices.js';
import { loadFault } from './load-fault.js';

let serving: { scorer: PairScorer; encoder: Encoder } | undefined;

async function load({ spec, weights }: PairScorer, files: EncoderFiles, gpu?: Gpu): Promise<void> {
  // A copy, since the weights are a view of the message, which holds the encoder's files too.
  const scorer = { spec, weights: { scorer: weights.scorer.slice() } };
  try {
    const same = serving?.scorer.spec.encoder === spec.encoder ? serving.encoder : undefined;
    serving = { scorer, encoder: same ?? (await openEncoder(files, gpu)) };
  } catch (error) {
    throw loadFault(error, gpu);
  }
}

const calls = {
  tryGpu,
  load,
  readWindow: (input: EncoderInput) => readWindow(input, serving!.encoder, serving!.scorer),
};
export type EncoderCalls = typeof calls;

answerParent(calls);
