import * as tf from '@tensorflow/tfjs-core';
import { at, groupBy, flatten, sum } from '../../core/lists.js';
import type { View } from '../features.js';
import { lstm } from '../tensors/lstm.js';
import type { Network } from '../tensors/network.js';
import { gatherRows, stacked } from '../tensors/ops.js';
import { tokenStates } from './layers.js';
import { positionPairs } from './positions.js';

/** The state at each token, with the sentences laid end to end. */
interface EncodedSentences {
  states: tf.Tensor2D;
  offsets: Map<View, number>;
}

/** Sentences share a padded block while they are at least this share of its longest. */
const BLOCK_FILL = 0.5;
const MIN_BLOCK = 24;

const lengthOf = ({ tokens }: View): number => tokens.referents.length;

export function blocksByLength(sentences: View[]): View[][] {
  const blocks: View[][] = [];
  for (const sentence of sentences.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    const block = blocks.at(-1);
    const fits =
      block && (block.length < MIN_BLOCK || lengthOf(sentence) >= BLOCK_FILL * lengthOf(at(block, 0)));
    if (fits) block.push(sentence);
    else blocks.push([sentence]);
  }
  return blocks;
}

/** One direction over one block. Padding follows each sentence in both directions, so it reaches no real state. */
function readBlock(network: Network, words: tf.Tensor2D, lengths: number[], backward: boolean): tf.Tensor2D {
  const [steps, batch] = [at(lengths, 0), lengths.length];
  const tokenAt = new Int32Array(steps * batch);
  const slotOf = new Int32Array(sum(lengths));
  let token = 0;
  lengths.forEach((length, column) => {
    for (let i = 0; i < length; i++, token++) {
      const slot = (backward ? length - 1 - i : i) * batch + column;
      tokenAt[slot] = token;
      slotOf[token] = slot;
    }
  });
  const { dense } = network;
  const [kernel, bias] = backward
    ? [dense.backwardKernel, dense.backwardBias]
    : [dense.forwardKernel, dense.forwardBias];
  const states = lstm(
    gatherRows<tf.Tensor3D>(words, tokenAt, [steps, batch]),
    kernel,
    tf.reshape(bias, [-1]),
  );
  return gatherRows(tf.reshape(states, [steps * batch, -1]), slotOf);
}

function embed(network: Network, block: View[]): tf.Tensor2D {
  const words = network.dropout(
    'words',
    network.embed('words', flatten(block.map(({ tokens }) => tokens.bags))),
  );
  if (!network.spec.sizes.position) return words;
  return tf.concat(
    [words, tf.reshape<tf.Rank.R2>(network.embed('positions', positionPairs(block)), [words.shape[0], -1])],
    1,
  );
}

/**
 * Embeddings through the BiLSTM. In the paper, positions enter with the words, so each view is read on its own. Where
 * they enter after it, a sentence is read once however many candidates share it.
 */
function readWords(network: Network, views: readonly View[]): EncodedSentences {
  const sharing = groupBy(views, (view) => (network.spec.sizes.position ? view : view.tokens));
  const sharersOf = new Map([...sharing.values()].map((sharers) => [at(sharers, 0), sharers]));
  const offsets = new Map<View, number>();
  let offset = 0;
  const blocks = blocksByLength([...sharersOf.keys()]).map((block) => {
    for (const first of block) {
      for (const view of sharersOf.get(first) ?? []) offsets.set(view, offset);
      offset += lengthOf(first);
    }
    const [inputs, lengths] = [embed(network, block), block.map(lengthOf)];
    return tf.concat(
      [readBlock(network, inputs, lengths, false), readBlock(network, inputs, lengths, true)],
      1,
    );
  });
  return { states: network.dropout('states', stacked(blocks)), offsets };
}

function readStates(network: Network, views: readonly View[]): EncodedSentences {
  const offsets = new Map<View, number>();
  views.reduce((offset, view) => (offsets.set(view, offset), offset + lengthOf(view)), 0);
  const states = network.dropout('words', tokenStates(network, views));
  return { states: network.dropout('states', tf.matMul(states, network.dense.stateKernel)), offsets };
}

export function encodeSentences(network: Network, views: readonly View[]): EncodedSentences {
  return (network.spec.sizes.words ? readWords : readStates)(network, views);
}

export function offsetOf({ offsets }: EncodedSentences, view: View): number {
  const offset = offsets.get(view);
  if (offset === undefined) throw new Error('A view was not encoded');
  return offset;
}
