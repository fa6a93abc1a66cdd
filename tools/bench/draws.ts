import type { Random } from '../../src/core/random.js';

/** A whole number from 0, below the bound. */
export const below = (random: Random, bound: number): number => Math.floor(bound * random.next());

/** A rank from 1, by Zipf's law with an exponent of 1. */
export const zipf = (random: Random, bound: number): number => Math.floor(bound ** random.next());

export const exponential = (random: Random, mean: number): number => -mean * Math.log(1 - random.next());

export const logNormal = (random: Random, median: number, spread: number): number =>
  median * Math.exp(spread * Math.sqrt(exponential(random, 2)) * Math.cos(2 * Math.PI * random.next()));
