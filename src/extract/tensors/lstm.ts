import * as tf from '@tensorflow/tfjs-core';
import { at } from '../../core/lists.js';
import { hasFused, runFused } from './fused.js';
import { isLearning } from './ops.js';

/**
 * The hidden states of an LSTM that starts from zeros, over time-major input: [steps, batch, in] to
 * [steps, batch, units]. `kernel` is [in + units, 4 × units], with the gates in the order input, forget, cell, output.
 */
export function lstm(x: tf.Tensor3D, kernel: tf.Tensor, bias: tf.Tensor): tf.Tensor3D {
  if (!hasFused('BlockLSTMV2')) return portableLstm(x, kernel, bias);
  if (isLearning()) return fusedLstm(x, kernel, bias);
  return runFused<tf.Tensor[]>('BlockLSTMV2', [x, kernel, bias]).at(-1) as tf.Tensor3D;
}

const fusedLstm = tf.customGrad<tf.Tensor3D>((...args) => {
  const inputs = args.slice(0, 3) as tf.Tensor[];
  const outputs = runFused<tf.Tensor[]>('BlockLSTMV2', inputs);
  (args[3] as tf.GradSaveFunc)([...inputs, ...outputs]);
  return {
    value: outputs.at(-1) as tf.Tensor3D,
    gradFunc: (dy, saved) => runFused<tf.Tensor[]>('BlockLSTMGradV2', [...saved, tf.zerosLike(dy), dy]),
  };
});

function portableLstm(x: tf.Tensor3D, kernel: tf.Tensor, bias: tf.Tensor): tf.Tensor3D {
  const [steps, batch, width] = x.shape;
  const units = bias.size / 4;
  const kernels = tf.split(kernel, [width, units]);
  const projected = tf.add(tf.matMul(tf.reshape(x, [steps * batch, width]), at(kernels, 0)), bias);
  let hidden: tf.Tensor = tf.zeros([batch, units]);
  let cell = hidden;
  // The gradient of a split into one part is broken in tfjs.
  const states = (steps > 1 ? tf.split(projected, steps) : [projected]).map((input) => {
    const gates = tf.split(tf.add(input, tf.matMul(hidden, at(kernels, 1))), 4, 1);
    const gate = (i: number): tf.Tensor => tf.sigmoid(at(gates, i));
    cell = tf.add(tf.mul(gate(1), cell), tf.mul(gate(0), tf.tanh(at(gates, 2))));
    hidden = tf.mul(gate(3), tf.tanh(cell));
    return hidden;
  });
  return tf.stack(states) as tf.Tensor3D;
}
