import * as tf from '@tensorflow/tfjs-core';
import { at } from '../../src/core/lists.js';
import type { NativeCalls } from './native-calls.js';

type Inputs = Record<'x' | 'a' | 'b' | 'input' | 'indices' | 'updates', tf.TensorInfo>;

/** Puts `kernel` before tfjs-node's own, which still takes the calls that `kernel` gives nothing for. */
function shortCut<Attributes>(
  kernelName: string,
  kernel: (inputs: Inputs, attributes: Attributes) => tf.TensorInfo | false,
): void {
  const config = tf.getKernel(kernelName, 'tensorflow');
  tf.unregisterKernel(kernelName, 'tensorflow');
  tf.registerKernel({
    ...config,
    kernelFunc: (call) => kernel(call.inputs as Inputs, call.attrs as Attributes) || config.kernelFunc(call),
  });
}

const isFloat = ({ dtype }: tf.TensorInfo): boolean => dtype === 'float32';

/** A new shape costs nothing until an operation needs it, as on the other backends. */
function shareData(calls: NativeCalls): void {
  const { backend } = calls;
  const view = ({ dataId, dtype }: tf.TensorInfo, shape: number[]): tf.TensorInfo => {
    backend.incRef(dataId);
    return { dataId, dtype, shape };
  };
  backend.getInputTensorIds = (tensors) => calls.idsOf(tensors);
  shortCut<tf.ReshapeAttrs>(tf.Reshape, ({ x }, { shape }) =>
    view(x, tf.util.inferFromImplicitShape(shape, tf.util.sizeFromShape(x.shape))),
  );
  shortCut<tf.ExpandDimsAttrs>(
    tf.ExpandDims,
    ({ input }, { dim }) => dim >= 0 && view(input, input.shape.toSpliced(dim, 0, 1)),
  );
  shortCut<tf.CastAttrs>(tf.Cast, ({ x }, { dtype }) => x.dtype === dtype && view(x, x.shape));
}

/** TensorFlow has one operation for each of these gradients, where TensorFlow.js takes three or four. */
function fuseGradients(calls: NativeCalls): void {
  for (const kernelName of [tf.Sigmoid, tf.Tanh]) {
    const slope = (y: tf.Tensor, dy: tf.Tensor): tf.Tensor =>
      tf.engine().makeTensorFromTensorInfo(calls.run(`${kernelName}Grad`, calls.idsOf([y, dy])));
    tf.unregisterGradient(kernelName);
    tf.registerGradient({
      kernelName,
      outputsToSave: [true],
      gradFunc: (dy, saved) => ({ x: () => slope(at(saved, 0), dy as tf.Tensor) }),
    });
  }
}

/** The model's operations are small, so the cost of a call counts as much as its arithmetic. */
export function speedUpNativeKernels(calls: NativeCalls): void {
  shareData(calls);
  fuseGradients(calls);
  const flag = (name: string, value: boolean): object[] =>
    value ? [{ name, type: calls.backend.binding.TF_ATTR_BOOL, value }] : [];
  const withIntegers = (name: string, tensors: tf.TensorInfo[], integers: number | number[]): tf.TensorInfo =>
    calls.run(name, [...calls.idsOf(tensors), calls.integers(integers)]);

  shortCut<tf.GatherV2Attrs>(
    tf.GatherV2,
    ({ x, indices }, { axis, batchDims }) =>
      isFloat(x) && !batchDims && withIntegers('GatherV2', [x, indices], axis),
  );
  shortCut<tf.ScatterNdAttrs>(
    tf.ScatterNd,
    ({ indices, updates }, { shape }) =>
      isFloat(updates) && withIntegers('ScatterNd', [indices, updates], shape),
  );
  shortCut<tf.TransposeAttrs>(
    tf.Transpose,
    ({ x }, { perm }) => isFloat(x) && withIntegers('Transpose', [x], perm),
  );
  shortCut<tf.BatchMatMulAttrs>(tf.BatchMatMul, ({ a, b }, { transposeA, transposeB }) =>
    calls.run('BatchMatMulV2', calls.idsOf([a, b]), [
      ...flag('adj_x', transposeA),
      ...flag('adj_y', transposeB),
    ]),
  );
  shortCut(tf.Add, ({ a, b }) => {
    // `BiasAdd` is much faster than a broadcast.
    const width = a.shape.at(-1);
    const isBias =
      a.shape.length > 1 &&
      b.shape.length <= 2 &&
      b.shape.at(-1) === width &&
      tf.util.sizeFromShape(b.shape) === width;
    const inputs = isBias ? [a, { ...b, shape: [width] }] : [a, b];
    return isFloat(a) && calls.run(isBias ? 'BiasAdd' : 'AddV2', calls.idsOf(inputs));
  });
  shortCut(tf.Multiply, ({ a, b }) => isFloat(a) && calls.run('Mul', calls.idsOf([a, b])));
}
