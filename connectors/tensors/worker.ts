import { unpack } from '../../schemas/codec.js';
import { GroupsMessage, type PageCandidates } from '../../schemas/groups.js';
import type { ModelFiles, ModelSpec } from '../../schemas/model.js';
import { runTrial } from '../../src/evaluation/run-trial.js';
import { pageKey } from '../../src/facts/version.js';
import { at } from '../../src/lists.js';
import { byIdentity, Memo } from '../../src/memo.js';
import { withStates, type Encoder } from '../../src/model/encoded-page.js';
import { ownProperties, partsOf } from '../../src/model/parts.js';
import { blankSpec } from '../../src/model/profiles.js';
import { readCandidates } from '../../src/model/reader.js';
import type { Reading } from '../../src/model/reading.js';
import type { Sightings } from '../../src/model/screen/screen.js';
import { holdWeights, releaseWeights } from '../../src/model/tensors/network.js';
import { runRound } from '../../src/model/training/round.js';
import { decodeModel, encodeModel } from '../../src/model/model-files.js';
import type { Model } from '../../src/model/weights.js';
import { UsageError } from '../../src/ports/errors.js';
import type { RoundOutcome, RoundRequest } from '../../src/ports/tensors.js';
import { serial } from '../../src/serial.js';
import { startBackend } from './backend.js';
import { openMiniLm } from './minilm.js';
import type { Reply, Request } from './protocol.js';

const parent = process.ppid;
const inTurn = serial();
const loaded: Model[] = [];
const sightingsOf = byIdentity<Model, Sightings>(() => new Memo());
let encoder: Promise<Encoder> | undefined;

function send(reply: Reply): void {
  process.send?.(reply);
}

function report(progress: number): void {
  // Parts of a round never yield to the event loop, so they would not hear that a killed parent has disconnected.
  if (process.ppid !== parent) process.exit(1);
  send({ progress });
}

function load(files: ModelFiles): Model {
  try {
    return decodeModel(files);
  } catch (error) {
    throw new UsageError(`The model is damaged: ${(error as Error).message}`);
  }
}

function serve(slot: number, model: Model): void {
  if (loaded[slot]) releaseWeights(loaded[slot]);
  loaded[slot] = holdWeights(model);
}

async function prepared<Page extends PageCandidates>(
  pages: readonly Page[],
  { sizes }: ModelSpec,
): Promise<readonly Page[]> {
  return sizes.encoder ? withStates(pages, await (encoder ??= openMiniLm())) : pages;
}

async function read(model: Model, views: readonly Uint8Array[]): Promise<Reading[][]> {
  const pages = views.map((json) => JSON.parse(new TextDecoder().decode(json)) as PageCandidates);
  return readCandidates(model, await prepared(pages, model.spec), sightingsOf(model));
}

async function train({ sample, serving, settings }: RoundRequest): Promise<RoundOutcome | undefined> {
  const messages = sample.flatMap((message) => {
    const { page, groups } = unpack(GroupsMessage, message);
    return groups ? [{ key: pageKey(page), groups }] : [];
  });
  const pages = await prepared(
    messages.map(({ groups }) => groups),
    serving?.spec ?? blankSpec(settings.profile, settings.words),
  );
  const { own, base } = serving ? partsOf(serving) : {};
  const parts = {
    own: own && load(own),
    base: base && load(base),
    readsOwn: serving && ownProperties(serving.spec),
  };
  const result = await runRound(pages, parts, settings, report);
  if (!result) return undefined;
  const samples = result.samples.map((one) => ({ ...one, page: at(messages, pages.indexOf(one.page)).key }));
  return { ...result, model: encodeModel(result.model), samples };
}

async function answer(request: Request): Promise<unknown> {
  switch (request.ask) {
    case 'start':
      return startBackend(request.device);
    case 'load':
      return serve(request.slot, load(request.model));
    case 'read':
      return read(at(loaded, request.slot), request.views);
    case 'train':
      return train(request.round);
    case 'trial':
      return runTrial(request.trial, report);
  }
}

process.on('message', (request: Request) => {
  inTurn(() => answer(request)).then(
    (result) => send({ result }),
    (error: Error) => send({ error: error.message, usage: error instanceof UsageError }),
  );
});
// Handle no signal here: one that interrupts native TensorFlow on the CPU corrupts its memory.
process.on('disconnect', () => process.exit());
