import { gunzipSync, gzipSync } from 'node:zlib';
import type { EncoderFiles, ModelFiles } from '../../../schemas/model.js';
import { digest } from '../identity.js';
import { at, sum } from '../lists.js';
import { Random } from '../random.js';
import {
  assemble,
  growModel,
  isOfLayer,
  isTable,
  shapes,
  type Model,
  type Shape,
  type WeightName,
} from './weights.js';

const FLOAT_BYTES = 4;

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Tables lose nothing that shows at a byte a weight: each row's scale, then the rows. */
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

/** bfloat16: the upper half of each float, rounded. */
function halved(values: Float32Array): Uint8Array[] {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(bits.length);
  for (let i = 0; i < bits.length; i++) halves[i] = (bits[i]! + 0x8000) >>> 16;
  return [bytesOf(halves)];
}

function widened(bytes: Uint8Array): Float32Array {
  const bits = new Uint32Array(new Uint16Array(new Uint8Array(bytes).buffer));
  for (let i = 0; i < bits.length; i++) bits[i]! <<= 16;
  return new Float32Array(bits.buffer);
}

interface Codec {
  rowBytes(columns: number): number;
  write(values: Float32Array, shape: Shape): Uint8Array[];
  read(bytes: Uint8Array, shape: Shape): Float32Array;
}

function codecOf(name: WeightName, [rows]: Shape): Codec {
  if (isTable(name))
    return { rowBytes: (columns) => FLOAT_BYTES + columns, write: quantized, read: restored };
  return isOfLayer(name) && rows > 1
    ? { rowBytes: (columns) => 2 * columns, write: halved, read: widened }
    : { rowBytes: (columns) => FLOAT_BYTES * columns, write: (values) => [bytesOf(values)], read: floatsOf };
}

const byteLength = (name: WeightName, shape: Shape): number =>
  shape[0] * codecOf(name, shape).rowBytes(shape[1]);

/** The spec and the weights. The encoder's files are the caller's to add. */
export function encodeModel({ spec, weights }: Model): Omit<ModelFiles, 'encoder'> {
  const parts = shapes(spec).flatMap(([name, shape]) => codecOf(name, shape).write(weights[name], shape));
  return { spec, weights: gzipSync(Buffer.concat(parts), { level: 1 }) };
}

export function hashOfEncoder(files: EncoderFiles): string {
  const named = Object.entries(files).map(([name, bytes]) => `${name} ${digest(bytes)}`);
  return digest(named.sort().join());
}

const sizeOf = (weights: [WeightName, Shape][]): number =>
  sum(weights.map(([name, shape]) => byteLength(name, shape)));

/** The unpacked weights. Throws if they are damaged, or not those of the spec. */
export function checkWeights({ spec, weights }: Omit<ModelFiles, 'encoder'>): Buffer {
  const expected = sizeOf(shapes(spec));
  const bytes = gunzipSync(weights, { maxOutputLength: expected + 1 });
  if (bytes.length !== expected)
    throw new Error(`its weights are ${bytes.length} bytes long, not ${expected}`);
  return bytes;
}

export function decodeModel(files: Omit<ModelFiles, 'encoder'>): Model {
  const bytes = checkWeights(files);
  let offset = 0;
  return assemble(files.spec, (name, shape) => {
    const own = bytes.subarray(offset, (offset += byteLength(name, shape)));
    return codecOf(name, shape).read(own, shape);
  });
}

/** One weight, without the time and memory that the others would take. */
export function decodeWeight(files: Omit<ModelFiles, 'encoder'>, wanted: WeightName): Float32Array {
  const all = shapes(files.spec);
  const place = all.findIndex(([name]) => name === wanted);
  const [offset, [, shape]] = [sizeOf(all.slice(0, place)), at(all, place)];
  return codecOf(wanted, shape).read(
    checkWeights(files).subarray(offset, offset + byteLength(wanted, shape)),
    shape,
  );
}

export function encoderFile(files: EncoderFiles, name: string): Uint8Array {
  if (!files[name]) throw new Error(`its encoder lacks ${name}`);
  return files[name];
}

export function vocabularyOf(files: EncoderFiles): string[] {
  return new TextDecoder().decode(encoderFile(files, 'vocab.txt')).trimEnd().split('\n');
}

/** With no property a model scores no pair, which is all the quicker where only mentions are wanted. */
export function mentionFinder(files: ModelFiles): ModelFiles {
  return { ...files, ...encodeModel(growModel({ ...files.spec, properties: [] }, undefined, new Random(0))) };
}
