import type { DeadLetter } from '../schemas/dead-letter.js';
import type { PageFact } from '../schemas/fact.js';
import type { RoundReport } from '../schemas/model.js';
import type { Prose } from '../schemas/prose.js';
import type { Revision } from '../schemas/revision.js';
import type { PageHead, WriteResult } from '../src/core/ports/graph.js';
import type { WikiLag } from '../src/follow/lag.js';

/** A page's facts, and what they changed in the graph. */
export interface WrittenPage extends PageHead, WriteResult {
  facts: PageFact[];
  unread?: Prose['unread'];
}

/** What a topology emits: the data that it has made durable, and then how it is getting on. */
export type StreamEvent =
  | { type: 'ingested'; revision: Revision }
  | ({ type: 'built' } & WrittenPage)
  | ({ type: 'refreshed' } & WrittenPage)
  /** A stored page was labelled again, after a verdict or after an upgrade. */
  | ({ type: 'relabelled' | 'migrated' } & PageHead)
  | { type: 'dead-letter'; letter: DeadLetter }
  /** With no report, the pages were too few to teach any property. */
  | { type: 'round-ended'; epoch: number; report?: RoundReport }
  | { type: 'round-started'; pages: number }
  | { type: 'round-progress'; share: number }
  | { type: 'out-of-scope' }
  /** An earlier run had read this much of an input. */
  | { type: 'resumed'; input: string; lines: number; deadLetters: number }
  /** The rest of an input was given up. */
  | { type: 'unreadable'; error: Error }
  | ({ type: 'following'; source: string } & WikiLag)
  | { type: 'outage'; message: string; waitMs: number }
  | { type: 'notice'; message: string };

export const notice = (message: string): StreamEvent => ({ type: 'notice', message });
