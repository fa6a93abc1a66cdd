import * as tf from '@tensorflow/tfjs-core';
import { FUSED_LSTM, FUSED_LSTM_GRAD } from '../../src/model/tensors/lstm.js';

/** The part of tfjs-node's backend that reaches any TensorFlow operation. */
export interface NativeBackend {
  isUsingGpuDevice: boolean;
  binding: Record<'TF_ATTR_TYPE' | 'TF_ATTR_FLOAT' | 'TF_ATTR_BOOL' | 'TF_FLOAT' | 'TF_INT64', number> & {
    createTensor(shape: number[], dtype: number, values: Int32Array): number;
  };
  tensorMap: { set(dataId: object, info: { id: number; values: null }): void };
  executeMultipleOutputs(name: string, attributes: object[], inputs: object[], outputs: number): tf.Tensor[];
}

/** Offers TensorFlow's one-call LSTM, and its gradient, as kernels of the native backend. */
export function registerFusedLstm(backend: NativeBackend): void {
  const { binding } = backend;
  const attributes = [
    { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT },
    { name: 'use_peephole', type: binding.TF_ATTR_BOOL, value: false },
  ];

  // tfjs-node's own Int64Scalar leaks a handle at every use, so each length gets one handle for good.
  const lengths: object[] = [];
  const int64 = (value: number): object => {
    const dataId = {};
    const id = binding.createTensor([], binding.TF_INT64, new Int32Array([value, 0]));
    backend.tensorMap.set(dataId, { id, values: null });
    return { dataId };
  };

  const register = (kernelName: string, call: (shared: object[], rest: tf.Tensor[]) => tf.Tensor[]): void =>
    tf.registerKernel({
      kernelName,
      backendName: 'tensorflow',
      kernelFunc: ({ inputs }) => {
        const [x, kernel, bias, ...rest] = Object.values(inputs) as [tf.Tensor3D, tf.Tensor, tf.Tensor];
        const [steps, batch] = x.shape;
        const units = bias.size / 4;
        const [state, peephole] = [tf.zeros([batch, units]), tf.zeros([units])];
        const length = (lengths[steps] ??= int64(steps));
        const outputs = call([length, x, state, state, kernel, peephole, peephole, peephole, bias], rest);
        tf.dispose([state, peephole]);
        return outputs;
      },
    });

  register(FUSED_LSTM, (shared) => {
    const noClip = { name: 'cell_clip', type: binding.TF_ATTR_FLOAT, value: 0 };
    return backend.executeMultipleOutputs('BlockLSTMV2', [...attributes, noClip], shared, 7);
  });
  register(FUSED_LSTM_GRAD, (shared, saved) => {
    const gradients = backend.executeMultipleOutputs('BlockLSTMGradV2', attributes, [...shared, ...saved], 8);
    const wanted = [0, 3, 7];
    tf.dispose(gradients.filter((_, i) => !wanted.includes(i)));
    return gradients.filter((_, i) => wanted.includes(i));
  });
}
