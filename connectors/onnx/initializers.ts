import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import type { Matrix } from '../../src/core/encoder.js';

/** Field numbers in onnx.proto. */
const FIELD = { graph: 7, initializer: 5, dims: 1, dataType: 2, name: 8, rawData: 9 };
const FLOAT = 1;

function initializerOf(name: string, { data, columns }: Matrix): Uint8Array {
  const tensor = new BinaryWriter();
  for (const size of [data.length / columns, columns]) tensor.tag(FIELD.dims, WireType.Varint).int64(size);
  tensor.tag(FIELD.dataType, WireType.Varint).int32(FLOAT);
  tensor.tag(FIELD.name, WireType.LengthDelimited).string(name);
  tensor
    .tag(FIELD.rawData, WireType.LengthDelimited)
    .bytes(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  return tensor.finish();
}

export function initializersOf(weights: Record<string, Matrix>): Uint8Array[] {
  return Object.entries(weights).map(([name, matrix]) => initializerOf(name, matrix));
}

function fieldsOf(message: Uint8Array, wanted: number): Uint8Array[] {
  const [reader, found] = [new BinaryReader(message), [] as Uint8Array[]];
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    if (field === wanted) found.push(reader.bytes());
    else reader.skip(type);
  }
  return found;
}

export function initializersIn(model: Uint8Array): Uint8Array[] {
  return fieldsOf(model, FIELD.graph).flatMap((graph) => fieldsOf(graph, FIELD.initializer));
}

/**
 * Completes a model that lacks its weights. As constants, the runtime rounds and packs them once, and not at each call.
 * Protocol Buffers merges messages that are laid end to end.
 */
export function withInitializers(model: Uint8Array, initializers: readonly Uint8Array[]): Uint8Array {
  const writer = new BinaryWriter().raw(model).tag(FIELD.graph, WireType.LengthDelimited).fork();
  for (const tensor of initializers) writer.tag(FIELD.initializer, WireType.LengthDelimited).bytes(tensor);
  return writer.join().finish();
}
