import { gunzipSync, gzipSync } from 'node:zlib';
import type { ModelFiles, ModelSpec } from '../../schemas/model.js';
import { sum } from '../lists.js';
import { assemble, isTable, shapes, type Model, type Shape, type WeightName } from './weights.js';

const FLOAT_BYTES = 4;

const byteLength = (name: WeightName, [rows, columns]: Shape): number =>
  rows * (isTable(name) ? FLOAT_BYTES + columns : FLOAT_BYTES * columns);

const bytesOf = ({ buffer, byteOffset, byteLength }: Float32Array | Int8Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Tables are nearly all of a model, and lose nothing that shows at a byte a weight: each row's scale, then the rows. */
function quantized(table: Float32Array, [rows, columns]: Shape): Uint8Array[] {
  const [scales, steps] = [new Float32Array(rows), new Int8Array(table.length)];
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * columns, (row + 1) * columns];
    let most = 0;
    for (let i = start; i < end; i++) most = Math.max(most, Math.abs(table[i]!));
    const scale = (scales[row] = most / 127);
    for (let i = start; scale && i < end; i++) steps[i] = Math.round(table[i]! / scale);
  }
  return [bytesOf(scales), bytesOf(steps)];
}

/** A copy, since floats must be aligned. */
const floatsOf = (bytes: Uint8Array): Float32Array => new Float32Array(new Uint8Array(bytes).buffer);

function restored(bytes: Uint8Array, [rows, columns]: Shape): Float32Array {
  const scales = floatsOf(bytes.subarray(0, FLOAT_BYTES * rows));
  const table = new Float32Array(
    new Int8Array(bytes.buffer, bytes.byteOffset + FLOAT_BYTES * rows, rows * columns),
  );
  scales.forEach((scale, row) => {
    for (let i = row * columns, end = i + columns; i < end; i++) table[i]! *= scale;
  });
  return table;
}

export function encodeModel({ spec, weights }: Model): ModelFiles {
  const parts = shapes(spec).flatMap(([name, shape]) =>
    isTable(name) ? quantized(weights[name], shape) : [bytesOf(weights[name])],
  );
  return { spec, weights: gzipSync(Buffer.concat(parts), { level: 1 }) };
}

const sizeOf = (spec: ModelSpec): number => sum(shapes(spec).map(([name, shape]) => byteLength(name, shape)));

/** The unpacked weights. Throws if they are damaged, or not those of the spec. */
export function checkWeights({ spec, weights }: ModelFiles): Buffer {
  const expected = sizeOf(spec);
  const bytes = gunzipSync(weights, { maxOutputLength: expected + 1 });
  if (bytes.length !== expected)
    throw new Error(`its weights are ${bytes.length} bytes long, not ${expected}`);
  return bytes;
}

export function decodeModel(files: ModelFiles): Model {
  const bytes = checkWeights(files);
  let offset = 0;
  return assemble(files.spec, (name, shape) => {
    const own = bytes.subarray(offset, (offset += byteLength(name, shape)));
    return isTable(name) ? restored(own, shape) : floatsOf(own);
  });
}
