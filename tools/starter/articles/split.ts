import { hashText } from '../../../src/core/random.js';

/** The encoder trains on seven pages in ten. One is held out, and two are left for what is fitted to its output. */
export type Split = 'train' | 'held-out' | 'left-out';

export function splitOf(title: string): Split {
  const tenth = hashText(title) % 10;
  return tenth < 2 ? 'left-out' : tenth < 3 ? 'held-out' : 'train';
}
