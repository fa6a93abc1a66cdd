import type { Counts } from '../../schemas/trial.js';
import { sum } from '../core/lists.js';

export function f1Of(pages: readonly Counts[]): number {
  const total = (name: keyof Counts): number => sum(pages.map((counts) => counts[name]));
  const precision = total('right') / (total('found') || 1);
  const recall = total('recalled') / (total('wanted') || 1);
  return (2 * precision * recall) / (precision + recall || 1);
}
