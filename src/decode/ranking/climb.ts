import type { FactorGraph, Scoring } from './factor-graph.js';
import { Move } from './move.js';

const MAX_SWEEPS = 20;
/** A smaller gain may be rounding, and could be won back and forth for ever. */
const LEAST_GAIN = 1e-6;

/** Takes each move that raises the score, in a fixed order, until none is left. */
export function climb(graph: FactorGraph, scoring: Scoring): void {
  const move = new Move(graph.values.length);
  for (let sweep = 0, rising = true; rising && sweep < MAX_SWEEPS; sweep++) {
    rising = false;
    for (let variable = 0; variable < graph.values.length; variable++) {
      for (let index = 0; index < graph.movesAt(variable); index++) {
        move.make(graph, variable, index);
        if (move.gain(scoring) > LEAST_GAIN) rising = true;
        else move.undo();
      }
    }
  }
}
