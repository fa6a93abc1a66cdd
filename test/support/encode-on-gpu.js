// Prints the starter's states of some word pieces, on WebGPU. A process of its own can be told of a software adapter.
import { readModelFolder } from '../../dist/connectors/files/model-folder.js';
import { openEncoder } from '../../dist/connectors/onnx/encoder.js';

const pieces = JSON.parse(process.argv[2]);
const encoder = await openEncoder(readModelFolder('starter').encoder, 'webgpu');
const { states } = await encoder.encode(
  pieces,
  pieces.map(() => 0),
  [{ first: 1, last: 1 }],
);
process.stdout.write(JSON.stringify([...states]), () => process.exit());
