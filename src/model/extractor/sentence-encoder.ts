import * as tf from '@tensorflow/tfjs-core';
import { at, sum } from '../../lists.js';
import type { Tokens } from '../features.js';
import { lstm } from '../tensors/lstm.js';
import type { Network } from '../tensors/network.js';
import { gatherRows } from '../tensors/ops.js';

/** The BiLSTM's state at each token, with the sentences laid end to end. */
export interface EncodedSentences {
  states: tf.Tensor2D;
  offsets: Map<Tokens, number>;
}

/** Sentences share a padded block while they are at least this share of its longest. */
const BLOCK_FILL = 0.5;
const MIN_BLOCK = 24;

function blocksByLength(sentences: Tokens[]): Tokens[][] {
  const blocks: Tokens[][] = [];
  for (const sentence of sentences.toSorted((a, b) => b.bags.length - a.bags.length)) {
    const block = blocks.at(-1);
    const fits =
      block && (block.length < MIN_BLOCK || sentence.bags.length >= BLOCK_FILL * at(block, 0).bags.length);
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
      [tokenAt[slot], slotOf[token]] = [token, slot];
    }
  });
  const { dense } = network;
  const [kernel, bias] = backward
    ? [dense.backwardKernel, dense.backwardBias]
    : [dense.forwardKernel, dense.forwardBias];
  const states = lstm(
    tf.reshape(gatherRows(words, tokenAt), [steps, batch, -1]),
    kernel,
    tf.reshape(bias, [-1]),
  );
  return gatherRows(tf.reshape(states, [steps * batch, -1]), slotOf);
}

/**
 * Word embeddings through the BiLSTM. Unlike in the paper, positions enter only after it, so a sentence is read
 * once however many candidates share it.
 */
export function encodeSentences(network: Network, sentences: readonly Tokens[]): EncodedSentences {
  const offsets = new Map<Tokens, number>();
  let offset = 0;
  const blocks = blocksByLength([...new Set(sentences)]).map((block) => {
    for (const sentence of block) {
      offsets.set(sentence, offset);
      offset += sentence.bags.length;
    }
    const words = network.dropout(
      network.embed(
        'words',
        block.flatMap(({ bags }) => bags),
      ),
    );
    const lengths = block.map(({ bags }) => bags.length);
    return tf.concat(
      [readBlock(network, words, lengths, false), readBlock(network, words, lengths, true)],
      1,
    );
  });
  return { states: network.dropout(tf.concat(blocks)), offsets };
}

export function offsetOf({ offsets }: EncodedSentences, sentence: Tokens): number {
  const offset = offsets.get(sentence);
  if (offset === undefined) throw new Error('A view holds a sentence that was not encoded');
  return offset;
}
