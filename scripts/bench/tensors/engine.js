// The extractor on one device. Usage: node engine.js DEVICE PROFILE
// It first prints what it computes, and then times the task and round that each line of its input names.
import { createInterface } from 'node:readline';
import * as tf from '@tensorflow/tfjs-core';
import { startBackend } from '../../../dist/connectors/tensors/backend.js';
import { sum } from '../../../dist/src/core/lists.js';
import { classify } from '../../../dist/src/extract/network/classifier.js';
import { encode, sentenceVectors } from '../../../dist/src/extract/network/pcnn.js';
import { roleLogits } from '../../../dist/src/extract/network/role-head.js';
import { Random } from '../../../dist/src/core/random.js';
import { gradientsOf, holdWeights, scoped, withNetwork } from '../../../dist/src/extract/tensors/network.js';
import { weightedCrossEntropy } from '../../../dist/src/extract/tensors/ops.js';
import { turn } from '../../../dist/src/extract/tensors/turns.js';
import { Descent } from '../../../dist/src/train/descent.js';
import { inputsOf, seededModel } from './workload.js';

const [device, profile] = process.argv.slice(2);
const say = (reply) => console.log(JSON.stringify(reply));
const description = await startBackend(device).catch((error) => {
  say({ error: error.message });
  process.exit(1);
});
const { model, shapes } = seededModel(profile);
const descent = new Descent(structuredClone(model), new Random(2));
holdWeights(model);

function forward(network, { groups, slots }, asked) {
  const encoded = encode(network, groups.flat());
  const classified = classify(network, encoded, groups, asked);
  const roles = slots.length ? [roleLogits(network, encoded, classified, slots)] : [];
  return { encoded, logits: [classified.logits, ...roles] };
}

const read = (batches) =>
  withNetwork(model, (network) =>
    batches.flatMap((batch) =>
      scoped(() => {
        const { encoded, logits } = forward(network, batch, batch.asked);
        sentenceVectors(encoded);
        return logits.map((each) => each.dataSync());
      }),
    ),
  );

const lossOn = (batches) => (network) =>
  tf.addN(
    batches.flatMap((batch) =>
      forward(network, batch).logits.map((logits, head) => {
        const targets = head ? batch.roleTargets : batch.relationTargets;
        return weightedCrossEntropy(logits, targets, Array(targets.length).fill(1));
      }),
    ),
  );

/** What every engine must agree on: the logits, and the loss and gradients with dropout off. */
function outputs() {
  const [batches] = inputsOf(profile, { task: 'check' });
  const { loss, dense, tables } = gradientsOf(model, lossOn(batches));
  const squares = (values) => values.reduce((total, value) => total + value * value, 0);
  const gradients = [
    ...[...dense].map(([name, gradient]) => [name, squares(gradient)]),
    ...[...tables].map(([name, { rows }]) => [name, sum([...rows.values()].map(squares))]),
  ];
  return {
    parameters: sum(shapes.map(([name]) => model.weights[name].length)),
    logits: read(batches).flatMap((logits) => [...logits]),
    loss,
    gradientNorms: Object.fromEntries(gradients.map(([name, total]) => [name, Math.sqrt(total)])),
  };
}

say({ description, ...outputs() });
for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line);
  const inputs = inputsOf(profile, request);
  const run = request.task === 'train' ? (batches) => descent.step(lossOn(batches), 0.9) : read;
  const [started, usage] = [performance.now(), process.cpuUsage()];
  for (const batches of inputs) {
    run(batches);
    await turn();
  }
  const [wall, { user, system }] = [performance.now() - started, process.cpuUsage(usage)];
  say({ wall: wall / inputs.length, cpu: (user + system) / 1000 / inputs.length });
}
process.exit();
