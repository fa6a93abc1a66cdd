import type * as tf from '@tensorflow/tfjs-core';

type Constant = `TF_ATTR_${'TYPE' | 'FLOAT' | 'BOOL' | 'INT'}` | `TF_${'FLOAT' | 'INT32' | 'INT64'}`;

export interface Handle {
  id: number;
  shape: number[];
  dtype: number;
}

/** A tensor's data: still `values` in JavaScript, or else TensorFlow's under `id`. */
interface Stored extends Handle {
  values: tf.TypedArray | null;
  refCount: number;
}

/** The part of tfjs-node's backend that reaches any TensorFlow operation. */
export interface NativeBackend {
  isUsingGpuDevice: boolean;
  binding: Record<Constant, number> & {
    createTensor(shape: number[], dtype: number, values: tf.TypedArray): number;
    deleteTensor(id: number): void;
    executeOp(name: string, attributes: object[], inputs: number[], outputs: number): Handle[];
  };
  tensorMap: { get(dataId: object): Stored; set(dataId: object, stored: Stored): void };
  incRef(dataId: object): void;
  getInputTensorIds(tensors: tf.TensorInfo[]): number[];
}
