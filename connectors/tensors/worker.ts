// A process with TensorFlow. It serves the extractor, or trains one round.
import { unpack } from '../../schemas/codec.js';
import { GroupsMessage, type LabelledPage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { Encoder } from '../../src/core/encoder.js';
import type { LearningTrial } from '../../src/evaluate/learning/rounds.js';
import type { PageWindows } from '../../src/encode/window-reader.js';
import type { Trial } from '../../src/evaluate/trial.js';
import { groupReader, type GroupReader, type Question } from '../../src/extract/read-groups.js';
import { holdWeights, releaseWeights } from '../../src/extract/tensors/network.js';
import { pageKey } from '../../src/core/version.js';
import { en } from '../../src/lang/en/index.js';
import { decodeModel, encodeModel } from '../../src/core/model/files.js';
import type { Model } from '../../src/core/model/weights.js';
import type { RoundOutcome, RoundRequest } from '../../src/train/trainer.js';
import type { RoundStart } from '../../src/train/study.js';
import { layersOf, openEncoder } from '../onnx/encoder.js';
import { WindowFolder } from '../files/window-folder.js';
import { answerParent } from './answer-parent.js';
import { hardware, startBackend } from './backend.js';
import type { Gpu } from './devices.js';
import { loadFault } from './load-fault.js';

interface Loaded {
  model: Model;
  encoder: Encoder;
}

const parentId = process.ppid;
let cache: WindowFolder<PageWindows> | undefined;
let serving: { model: Model; readGroups: GroupReader } | undefined;

function report(share: number): void {
  // Parts of a round never yield to the event loop, so they would not hear that a killed parent has disconnected.
  if (process.ppid !== parentId) process.exit(1);
  void parent.progress.asEvent(share);
}

async function load(files: ModelFiles, gpu?: Gpu): Promise<Loaded> {
  try {
    return { model: decodeModel(files), encoder: await openEncoder(files.encoder, gpu) };
  } catch (error) {
    throw loadFault(error, gpu);
  }
}

function serve(files: ModelFiles): void {
  if (serving) releaseWeights(serving.model);
  try {
    const model = holdWeights(decodeModel(files));
    serving = { model, readGroups: groupReader(model, { layers: layersOf(files.encoder) }) };
  } catch (error) {
    throw loadFault(error);
  }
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

/** The code that trains is loaded on demand, which spares the extractor its memory. */
const calls = {
  start: startBackend,
  cacheIn: (path: string, release: string) => void (cache = new WindowFolder(path, release)),
  serve,
  readGroups: (questions: readonly Question[]) => serving!.readGroups(questions),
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

const parent = answerParent(calls);
