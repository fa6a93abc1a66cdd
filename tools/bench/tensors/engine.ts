// The extractor on one device. Usage: node engine.js DEVICE PROFILE
// It first prints what it computes, and then times the round that each line of its input names.
import { createInterface } from 'node:readline';
import * as tf from '@tensorflow/tfjs-core';
import { sumBy } from 'es-toolkit';
import { startBackend } from '../../../connectors/tensors/backend.js';
import { Random } from '../../../src/core/random.js';
import { classify } from '../../../src/extract/network/classifier.js';
import { encode, sentenceVectors } from '../../../src/extract/network/pcnn.js';
import { roleLogits } from '../../../src/extract/network/role-head.js';
import {
  gradientsOf,
  holdWeights,
  scoped,
  withNetwork,
  type Network,
} from '../../../src/extract/tensors/network.js';
import { weightedCrossEntropy } from '../../../src/extract/tensors/ops.js';
import { turn } from '../../../src/extract/tensors/turns.js';
import { Descent } from '../../../src/train/descent.js';
import type { EngineOutputs, EngineTimes } from './compare.js';
import {
  inputsOf,
  seededModel,
  type TaskName,
  type TaskRound,
  type TwinProfile,
  type WorkloadBatch,
} from './workload.js';

const [device, profile] = process.argv.slice(2) as [Parameters<typeof startBackend>[0], TwinProfile];
const say = (reply: EngineOutputs | EngineTimes | { absent: string }): void =>
  console.log(JSON.stringify(reply));
const description = await startBackend(device).catch((error: Error) => {
  say({ absent: error.message });
  process.exit();
});
const { model, shapes } = seededModel(profile);
const descents: Partial<Record<TaskName, Descent>> = {
  train: new Descent(structuredClone(model), new Random(2)),
  layers: new Descent(structuredClone(model), new Random(2), true),
};
holdWeights(model);

/** The logits of the relations and of any roles. Reading asks for each group's own relations, and takes the sentence vectors. */
function forward(
  network: Network,
  { groups, slots, asked, trained }: WorkloadBatch,
  isReading: boolean,
): tf.Tensor[] {
  const encoded = encode(network, groups.flat());
  const prediction = classify(network, encoded, groups, isReading ? asked : groups.map(() => trained));
  const roles = slots.length ? [roleLogits(network, encoded, prediction, slots)] : [];
  if (isReading) sentenceVectors(encoded);
  return [prediction.logits, ...roles];
}

const read = (batches: WorkloadBatch[]): tf.TypedArray[] =>
  withNetwork(model, (network) =>
    batches.flatMap((batch) =>
      scoped(() => forward(network, batch, true).map((logits) => logits.dataSync())),
    ),
  );

const lossOn = (batches: WorkloadBatch[]) => (network: Network) =>
  tf.addN(
    batches.flatMap((batch) =>
      forward(network, batch, false).map((logits, head) => {
        const targets = head ? batch.roleTargets : batch.relationTargets;
        return weightedCrossEntropy(logits, targets, Array<number>(targets.length).fill(1));
      }),
    ),
  );

function outputs(): EngineOutputs {
  const batches = inputsOf(profile, { task: 'check' }).flat();
  const { loss, dense, tables } = gradientsOf(model, lossOn(batches), undefined, true);
  const norm = (...rows: Float32Array[]): number =>
    Math.sqrt(sumBy(rows, (row) => row.reduce((total, x) => total + x * x, 0)));
  return {
    description,
    parameters: sumBy(shapes, ([name]) => model.weights[name].length),
    logits: read(batches).flatMap((logits) => [...logits]),
    loss,
    gradientNorms: Object.fromEntries([
      ...[...dense].map(([name, gradient]) => [name, norm(gradient)] as const),
      ...[...tables].map(([name, { rows }]) => [name, norm(...rows.values())] as const),
    ]),
  };
}

say(outputs());
for await (const line of createInterface(process.stdin)) {
  const round = JSON.parse(line) as TaskRound;
  const inputs = inputsOf(profile, round);
  const [started, usage] = [performance.now(), process.cpuUsage()];
  for (const batches of inputs) {
    const descent = descents[round.task];
    if (descent)
      descent.step(
        batches.map((batch) => lossOn([batch])),
        0.9,
      );
    else read(batches);
    await turn();
  }
  const [wall, { user, system }] = [performance.now() - started, process.cpuUsage(usage)];
  say({ wall: wall / inputs.length, cpu: (user + system) / 1000 / inputs.length, batching: 0 });
}
process.exit();
