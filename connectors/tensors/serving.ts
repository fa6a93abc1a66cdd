import { pick } from 'es-toolkit/object/pick';
import type { EncoderFiles, ModelFiles } from '../../schemas/model.js';
import { decodeWeight, vocabularyOf } from '../../src/core/model/files.js';
import type { PairScorer } from '../../src/encode/pairs.js';
import type { ServedModel } from '../../src/extract/page-reader.js';
import type { Processes } from './device-choice.js';
import type { EncoderChoice } from './encoder-choice.js';
import { EncoderPool } from './encoder-pool.js';
import { loadFault } from './load-fault.js';
import { Slot } from './slot.js';
import type { TensorProcess } from './tensor-process.js';

interface WindowModel {
  scorer: PairScorer;
  encoder: EncoderFiles;
}

function partsOf(files: ModelFiles): Pick<ServedModel, 'scorer' | 'vocabulary'> {
  try {
    const scorer = { spec: files.spec, weights: { scorer: decodeWeight(files, 'scorer') } };
    return { scorer, vocabulary: vocabularyOf(files.encoder) };
  } catch (error) {
    throw loadFault(error);
  }
}

/** The long-lived processes that answer for models: some for the encoder, and one for the extractor. Each starts when it is needed. */
export class Serving {
  readonly #encoders: EncoderPool<WindowModel>;
  readonly #extractor: Slot<'tensor', ModelFiles>;

  constructor(
    processes: Processes,
    startTensors: () => Promise<TensorProcess<'tensor'>>,
    choice: EncoderChoice,
  ) {
    const end: Processes['end'] = (child) => processes.end(child);
    this.#encoders = new EncoderPool({
      start: async () => processes.fork('encoder'),
      load: async ({ calls }, { scorer, encoder }) =>
        calls.load(scorer, encoder, await choice.gpuFor(encoder)),
      end,
    });
    this.#extractor = new Slot({
      start: startTensors,
      load: ({ calls }, files) => calls.serve({ ...files, encoder: pick(files.encoder, ['layers.onnx']) }),
      end,
    });
  }

  of(files: ModelFiles): ServedModel {
    const { scorer, vocabulary } = partsOf(files);
    const model = { scorer, encoder: files.encoder };
    return {
      scorer,
      vocabulary,
      readWindow: (input) => this.#encoders.read(model, input),
      readGroups: (questions) => this.#extractor.ask(files, ({ calls }) => calls.readGroups(questions)),
    };
  }

  /** Ends the processes once they have answered. */
  clear(): void {
    this.#encoders.clear();
    this.#extractor.clear();
  }
}
