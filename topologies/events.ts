import type { DeadLetter } from '../schemas/dead-letter.js';
import type { RoundReport } from '../schemas/model.js';
import type { WikiLag } from '../src/follow/lag.js';

/** What the topologies report as they work. */
export type StreamEvent =
  | { type: 'ingested' | 'out-of-scope' | 'relabelled' }
  | ({ type: 'following'; source: string } & WikiLag)
  | { type: 'notice'; message: string }
  /** An earlier run had read this much of an input. */
  | { type: 'resumed'; input: string; lines: number; deadLetters: number }
  /** The rest of an input was given up. */
  | { type: 'unreadable'; error: Error }
  | { type: 'built' | 'refreshed'; added: number; retracted: number }
  | { type: 'dead-letter'; letter: DeadLetter }
  | { type: 'outage'; message: string; waitMs: number }
  | { type: 'round-started'; pages: number }
  | { type: 'round-progress'; share: number }
  /** With no report, the pages were too few to teach any property. */
  | { type: 'round-ended'; epoch: number; report?: RoundReport };
