import { userInfo } from 'node:os';
import type { Fact } from '../../schemas/fact.js';
import type { Verdict } from '../../schemas/verdict.js';
import { SILENT } from '../core/ports/logger.js';
import { plainFact } from '../graph/rebuild-facts.js';
import { review, undo, type Outcome } from '../graph/review/judge.js';
import type { ReviewPorts } from '../graph/review/review.js';
import type { Standing } from '../graph/review/standing.js';
import { Verdicts } from '../graph/review/verdicts.js';
import { unlessItFails } from '../log/traces.js';
import type { Options } from './library.js';
import { Wiring } from './wiring.js';

/** A container's user may have no name. */
export const defaultReviewer = (): string => unlessItFails(() => userInfo().username) ?? 'unnamed';

export async function reviewPorts(wiring: Wiring): Promise<ReviewPorts> {
  const stores = await wiring.ownStores();
  return { ...stores, verdicts: new Verdicts(stores.log) };
}

export interface ReviewOptions extends Options {
  /** Who judges. By default, your login name. */
  reviewer?: string;
}

export interface ReviewOutcome {
  /** The facts that were named, and every other reading whose verdict changed with theirs. */
  facts: Fact[];
  /** The verdicts of other reviewers that gave way. */
  overturned: Standing[];
}

/** What `factstream review` does. */
export interface Review {
  /**
   * Null clears. `seen` is the verdict that you last read, or null for none: if another reviewer has changed it since,
   * the call is rejected with `StaleViewError`.
   */
  judge(ids: string[], verdict: Verdict | null, view?: { seen?: Verdict | null }): Promise<ReviewOutcome>;
  /** Takes back this reviewer's last call, even that of an earlier program. */
  undo(): Promise<ReviewOutcome>;
  close(): Promise<void>;
}

function plainOutcome({ facts, overturned }: Outcome): ReviewOutcome {
  return {
    facts: facts.map((fact) => plainFact({ ...fact, evidence: fact.evidence.filter(({ live }) => live) })),
    overturned,
  };
}

/** Opens the graph for mending, also while another process writes it. Close it when done. */
export async function openReview(given: ReviewOptions = {}): Promise<Review> {
  const { logger = SILENT, reviewer = defaultReviewer(), ...options } = given;
  const wiring = new Wiring(options, logger);
  const ports = await reviewPorts(wiring).catch(async (error: unknown) => {
    await wiring.close();
    throw error;
  });
  return {
    judge: (ids, verdict, view) => review(ports, ids, verdict, { ...view, reviewer }).then(plainOutcome),
    undo: () => undo(ports, reviewer).then(plainOutcome),
    close: () => wiring.close(),
  };
}
