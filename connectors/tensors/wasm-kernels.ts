import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';

type Kernel = tf.KernelConfig['kernelFunc'];

function wrapKernel(kernelName: string, wrap: (original: Kernel) => Kernel): void {
  const config = tf.getKernel(kernelName, 'wasm');
  tf.unregisterKernel(kernelName, 'wasm');
  tf.registerKernel({ ...config, kernelFunc: wrap(config.kernelFunc) });
}

/** The backend multiplies a stack of matrices in a plain loop, while XNNPACK takes only one pair at a time. */
function productsInTurn(
  wasm: BackendWasm,
  a: tf.TensorInfo,
  b: tf.TensorInfo,
  { transposeA, transposeB }: tf.BatchMatMulAttrs,
): tf.TensorInfo {
  const stack = a.shape.slice(0, -2);
  const out = wasm.makeOutput(
    [...stack, a.shape.at(transposeA ? -1 : -2)!, b.shape.at(transposeB ? -2 : -1)!],
    'float32',
  );
  const { kernelFunc: matMul } = tf.getKernel(tf.BatchMatMul, 'wasm');
  const matrixAt = (x: tf.TensorInfo, i: number): tf.TensorInfo => {
    const matrix = wasm.makeOutput(x.shape.slice(-2), 'float32');
    const size = tf.util.sizeFromShape(matrix.shape);
    wasm.typedArrayFromHeap(matrix).set(wasm.typedArrayFromHeap(x).subarray(i * size, (i + 1) * size));
    return matrix;
  };
  for (let i = 0; i < tf.util.sizeFromShape(stack); i++) {
    const inputs = { a: matrixAt(a, i), b: matrixAt(b, i) };
    const product = matMul({ inputs, attrs: { transposeA, transposeB }, backend: wasm }) as tf.TensorInfo;
    const values = wasm.typedArrayFromHeap(product);
    wasm.typedArrayFromHeap(out).set(values, i * values.length);
    for (const { dataId } of [inputs.a, inputs.b, product]) wasm.disposeData(dataId);
  }
  return out;
}

/** Sends the operations that dominate down faster paths than the WebAssembly backend picks. */
export function speedUpWasmKernels(): void {
  const transpose = tf.getKernel(tf.Transpose, 'wasm').kernelFunc;

  // Only a plain product reaches XNNPACK, and every gradient of one has a transposed operand.
  wrapKernel(tf.BatchMatMul, (matMul) => ({ inputs, attrs, backend }) => {
    const { a, b } = inputs as Record<'a' | 'b', tf.TensorInfo>;
    if (a.shape.length > 2 && tf.util.arraysEqual(a.shape.slice(0, -2), b.shape.slice(0, -2)))
      return productsInTurn(backend as BackendWasm, a, b, attrs as unknown as tf.BatchMatMulAttrs);
    if (a.shape.length !== 2 || b.shape.length !== 2) return matMul({ inputs, attrs, backend });
    const flipped = (x: tf.TensorInfo): tf.TensorInfo =>
      transpose({ inputs: { x }, attrs: { perm: [1, 0] }, backend }) as tf.TensorInfo;
    const [left, right] = [attrs?.transposeA ? flipped(a) : a, attrs?.transposeB ? flipped(b) : b];
    const product = matMul({
      inputs: { a: left, b: right },
      attrs: { transposeA: false, transposeB: false },
      backend,
    });
    if (left !== a) (backend as BackendWasm).disposeData(left.dataId);
    if (right !== b) (backend as BackendWasm).disposeData(right.dataId);
    return product;
  });

  // The backend's own gather works out coordinates for every element, where a whole row can be copied.
  wrapKernel(tf.GatherV2, (gather) => ({ inputs, attrs, backend }) => {
    const { x, indices } = inputs as Record<'x' | 'indices', tf.TensorInfo>;
    const [, width] = x.shape;
    const wholeRows = x.shape.length === 2 && attrs?.axis === 0 && !attrs.batchDims;
    if (!wholeRows || !width) return gather({ inputs, attrs, backend });
    const wasm = backend as BackendWasm;
    // Allocating may move the heap, so the views come after it.
    const out = wasm.makeOutput([...indices.shape, width], x.dtype);
    const [from, to] = [wasm.typedArrayFromHeap(x), wasm.typedArrayFromHeap(out)];
    let slot = 0;
    for (const row of wasm.typedArrayFromHeap(indices)) {
      for (let i = row * width, end = i + width; i < end; i++) to[slot++] = from[i]!;
    }
    return out;
  });
}
