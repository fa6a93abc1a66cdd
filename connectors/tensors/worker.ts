import { createBirpc } from 'birpc';
import PQueue from 'p-queue';
import { unpack } from '../../schemas/codec.js';
import { GroupsMessage, type LabelledPage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { Encoded, Parsed } from '../../src/core/document.js';
import type { Encoder } from '../../src/core/encoder.js';
import type { LearningTrial } from '../../src/evaluate/learning/rounds.js';
import type { PageWindows } from '../../src/encode/window-reader.js';
import type { Trial } from '../../src/evaluate/trial.js';
import { pageReader } from '../../src/extract/page-reader.js';
import { holdWeights, releaseWeights } from '../../src/extract/tensors/network.js';
import { pageKey } from '../../src/core/version.js';
import { en } from '../../src/lang/en/index.js';
import { decodeModel, encodeModel } from '../../src/core/model/files.js';
import type { Model } from '../../src/core/model/weights.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { ReadOptions } from '../../src/core/ports/reader.js';
import type { RoundOutcome, RoundRequest } from '../../src/train/trainer.js';
import type { RoundStart } from '../../src/train/study.js';
import { openEncoder } from '../onnx/encoder.js';
import { tryGpu } from '../onnx/try-gpu.js';
import { WindowFolder } from '../files/window-folder.js';
import { hardware, startBackend } from './backend.js';
import type { Gpu } from './devices.js';

interface Loaded {
  model: Model;
  encoder: Encoder;
}

const parentId = process.ppid;
const queue = new PQueue({ concurrency: 1 });
let cache: WindowFolder<PageWindows> | undefined;
let serving: (Loaded & { read: ReturnType<typeof pageReader> }) | undefined;

function report(share: number): void {
  // Parts of a round never yield to the event loop, so they would not hear that a killed parent has disconnected.
  if (process.ppid !== parentId) process.exit(1);
  void parent.progress.asEvent(share);
}

async function load(files: ModelFiles, gpu?: Gpu): Promise<Loaded> {
  try {
    const same = serving?.model.spec.encoder === files.spec.encoder ? serving.encoder : undefined;
    return { model: decodeModel(files), encoder: same ?? (await openEncoder(files.encoder, gpu)) };
  } catch (error) {
    const fault = gpu ? `does not load on ${gpu}, which --device cpu or wasm leaves alone` : 'is damaged';
    throw new UsageError(`The model ${fault}: ${(error as Error).message}`);
  }
}

function serve({ model, encoder }: Loaded): void {
  if (serving) releaseWeights(serving.model);
  serving = { model: holdWeights(model), encoder, read: pageReader(model, encoder, en, cache) };
}

/** The parent has the page, and is sent only what reading adds. */
async function read(page: Parsed, options?: ReadOptions): Promise<Omit<Encoded, keyof Parsed>> {
  const { mentions, clusters, candidates } = await serving!.read(page, options);
  return { mentions, clusters, candidates };
}

async function startFrom(files: ModelFiles, afresh?: boolean, gpu?: Gpu): Promise<RoundStart> {
  const { model, encoder } = await load(files, gpu);
  return { from: model, afresh, encoder, language: en, hardware: hardware() };
}

/** The encoder's files are left for the parent to add. */
async function train(
  { sample, from, afresh, settings }: RoundRequest,
  gpu?: Gpu,
): Promise<RoundOutcome | undefined> {
  const messages = sample.flatMap((message) => {
    const { page, groups } = unpack(GroupsMessage, message);
    return groups ? [{ key: pageKey(page), groups }] : [];
  });
  const pages = messages.map(({ groups }) => groups);
  // A round copies a page to change its labels, but never its sentences.
  const keys = new Map(messages.map(({ key, groups }) => [groups.sentences, key]));
  const keyOf = ({ sentences }: LabelledPage): string => keys.get(sentences)!;
  const start = await startFrom(from, afresh, gpu);
  const { runRound } = await import('../../src/train/round.js');
  const result = await runRound(
    pages,
    { ...start, cachedWindows: (page) => cache?.get(keyOf(page)) },
    settings,
    report,
  );
  if (!result) return undefined;
  const samples = result.samples.map((one) => ({ ...one, page: keyOf(one.page) }));
  return { model: { ...encodeModel(result.model), encoder: {} }, report: result.report, samples };
}

/** The code that trains is loaded on demand, which spares each reader its memory. */
const calls = {
  start: startBackend,
  cacheIn: (path: string, release: string) => void (cache = new WindowFolder(path, release)),
  tryGpu,
  load: async (files: ModelFiles, gpu?: Gpu) => serve(await load(files, gpu)),
  read,
  train,
  async runRounds(trial: LearningTrial) {
    const { runRounds } = await import('../../src/evaluate/learning/rounds.js');
    return runRounds(trial, await startFrom(trial.from!, trial.afresh), report);
  },
  async runTrial(trial: Trial) {
    const { runTrial } = await import('../../src/evaluate/run-trial.js');
    return runTrial(trial, report, trial.from && (await load(trial.from)));
  },
};
export type TensorCalls = typeof calls;

/** An error loses its class on the way to the parent, so its `cause` names it. */
function rethrow(error: Error): never {
  throw new Error(error.message, { cause: error.constructor.name });
}

const parent = createBirpc<{ progress(share: number): void }, TensorCalls>(calls, {
  post: (message: object) => process.send?.(message),
  on: (listener) => process.on('message', listener),
  resolver:
    (_, call) =>
    (...args: unknown[]) =>
      queue.add(() => call(...args)).catch(rethrow),
});
// Handle no signal here: one that interrupts native TensorFlow on the CPU corrupts its memory.
process.on('disconnect', () => process.exit());
