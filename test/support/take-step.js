// Takes one training step on a device. Usage: node take-step.js DEVICE < {model, pages} > {loss, gradients, model}
// Native TensorFlow needs a process of its own, and both ends are in V8's serialization.
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { startBackend } from '../../dist/connectors/tensors/backend.js';
import { PageFeatures } from '../../dist/src/model/features.js';
import { Random } from '../../dist/src/random.js';
import { gradientsOf } from '../../dist/src/model/tensors/network.js';
import { Descent } from '../../dist/src/model/training/descent.js';
import { Examples } from '../../dist/src/model/training/examples.js';
import { extractorLoss } from '../../dist/src/model/training/extractor-training.js';
import { Targets } from '../../dist/src/model/training/targets.js';

const { model, pages } = deserialize(await buffer(process.stdin));
await startBackend(process.argv[2]);
const examples = new Examples(pages, model.spec, new Targets(model.spec, pages));
const qualified = examples.positives.filter(({ label }) => label.roles.length).map(({ example }) => example);
const batch = [...qualified.slice(0, 3), ...examples.negatives.slice(0, 2)].map((example) => ({
  example,
  views: new PageFeatures(example.page).views(example.candidate, example.candidate.supplementary.slice(0, 1)),
}));
const lossOf = (network) => extractorLoss(network, examples, batch);

const { dense, tables } = gradientsOf(model, lossOf, new Random(1));
const gradients = Object.fromEntries(dense);
for (const [name, { rows, width }] of tables) {
  gradients[name] = new Float32Array(model.weights[name].length);
  for (const [row, gradient] of rows) gradients[name].set(gradient, row * width);
}
const loss = new Descent(model, new Random(1)).step(lossOf, 0.5);
process.stdout.write(serialize({ loss, gradients, model }), () => process.exit());
