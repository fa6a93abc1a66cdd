// Takes training steps on a device. Usage: node take-step.js DEVICE < request > {loss, gradients, losses, model}
// The request is {model, examples, steps}. The loss and the gradients are those before the first step, if any.
// Native TensorFlow needs a process of its own, and both ends are in V8's serialization.
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { startBackend } from '../../dist/connectors/tensors/backend.js';
import { gradientsOf } from '../../dist/src/extract/tensors/network.js';
import { Random } from '../../dist/src/core/random.js';
import { Descent } from '../../dist/src/train/descent.js';
import { Examples } from '../../dist/src/train/examples.js';
import { extractorLoss } from '../../dist/src/train/extractor-training.js';
import { Targets } from '../../dist/src/train/targets.js';

const { model, examples, steps } = deserialize(await buffer(process.stdin));
await startBackend(process.argv[2]);
const judged = new Examples([], model.spec, new Targets(examples.map(({ page }) => page)));
const batch = examples.map((example) => ({ example, views: example.views }));
const lossOf = (network) => extractorLoss(network, judged, batch);

const { loss, dense, tables } = gradientsOf(model, lossOf, new Random(1), true);
const gradients = Object.fromEntries(dense);
for (const [name, { rows, width }] of tables) {
  gradients[name] = new Float32Array(model.weights[name].length);
  for (const [row, gradient] of rows) gradients[name].set(gradient, row * width);
}
const descent = new Descent(model, new Random(1), true);
const losses = Array.from({ length: steps }, () => descent.step([lossOf], 0.5));
process.stdout.write(serialize({ loss, gradients, losses, model }), () => process.exit());
