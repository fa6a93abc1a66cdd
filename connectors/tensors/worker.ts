import * as tf from '@tensorflow/tfjs-core';
import PQueue from 'p-queue';
import { unpack } from '../../schemas/codec.js';
import { GroupsMessage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { Encoder } from '../../src/core/encoder.js';
import { runTrial } from '../../src/evaluate/run-trial.js';
import { pageReader } from '../../src/extract/page-reader.js';
import { holdWeights, releaseWeights } from '../../src/extract/tensors/network.js';
import { pageKey } from '../../src/core/version.js';
import { en } from '../../src/lang/en/index.js';
import { at } from '../../src/core/lists.js';
import { decodeModel, encodeModel } from '../../src/core/model/files.js';
import type { Model } from '../../src/core/model/weights.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { RoundOutcome, RoundRequest } from '../../src/train/trainer.js';
import { runRound } from '../../src/train/round.js';
import { openEncoder } from '../onnx/encoder.js';
import { startBackend } from './backend.js';
import type { Reply, Request } from './protocol.js';

interface Loaded {
  model: Model;
  encoder: Encoder;
}

const parent = process.ppid;
const queue = new PQueue({ concurrency: 1 });
let serving: (Loaded & { read: ReturnType<typeof pageReader> }) | undefined;

function send(reply: Reply): void {
  process.send?.(reply);
}

function report(progress: number): void {
  // Parts of a round never yield to the event loop, so they would not hear that a killed parent has disconnected.
  if (process.ppid !== parent) process.exit(1);
  send({ progress });
}

async function load(files: ModelFiles): Promise<Loaded> {
  try {
    const same = serving?.model.spec.encoder === files.spec.encoder ? serving.encoder : undefined;
    return { model: decodeModel(files), encoder: same ?? (await openEncoder(files.encoder)) };
  } catch (error) {
    throw new UsageError(`The model is damaged: ${(error as Error).message}`);
  }
}

function serve({ model, encoder }: Loaded): void {
  if (serving) releaseWeights(serving.model);
  serving = { model: holdWeights(model), encoder, read: pageReader(model, encoder, en) };
}

/** The encoder's files are left for the parent to add. */
async function train({ sample, from, afresh, settings }: RoundRequest): Promise<RoundOutcome | undefined> {
  const messages = sample.flatMap((message) => {
    const { page, groups } = unpack(GroupsMessage, message);
    return groups ? [{ key: pageKey(page), groups }] : [];
  });
  const [pages, { model, encoder }] = [messages.map(({ groups }) => groups), await load(from)];
  const start = { from: model, afresh, encoder, language: en, trainsLayers: tf.getBackend() !== 'wasm' };
  const result = await runRound(pages, start, settings, report);
  if (!result) return undefined;
  const samples = result.samples.map((one) => ({ ...one, page: at(messages, pages.indexOf(one.page)).key }));
  return { ...result, model: { ...encodeModel(result.model), encoder: {} }, samples };
}

async function answer(request: Request): Promise<unknown> {
  switch (request.ask) {
    case 'start':
      return startBackend(request.device);
    case 'load':
      return serve(await load(request.model));
    case 'read':
      return serving?.read(request.page);
    case 'train':
      return train(request.round);
    case 'trial':
      return runTrial(request.trial, report, request.trial.from && (await load(request.trial.from)));
  }
}

process.on('message', (request: Request) => {
  queue
    .add(() => answer(request))
    .then(
      (result) => send({ result }),
      (error: Error) => send({ error: error.message, usage: error instanceof UsageError }),
    );
});
// Handle no signal here: one that interrupts native TensorFlow on the CPU corrupts its memory.
process.on('disconnect', () => process.exit());
