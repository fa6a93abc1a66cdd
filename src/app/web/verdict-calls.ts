import { z } from 'zod';
import { Join } from '../../../schemas/join.js';
import { Reviewer, Verdict } from '../../../schemas/verdict.js';
import { shownFact, type ShownFact } from '../../graph/browse/shown-facts.js';
import { joinEntities, JoinRequest, undoJoin } from '../../graph/review/join-entities.js';
import {
  judged,
  review,
  undo,
  undoable,
  type JudgedFact,
  type JudgePorts,
  type Outcome,
} from '../../graph/review/judge.js';
import { Correction, NewFact } from '../../graph/review/mend-requests.js';
import { addFact, correctFact } from '../../graph/review/mend.js';
import type { Standing } from '../../graph/review/standing.js';
import { call } from './call.js';

export interface ShownJudged extends ShownFact {
  standing?: Standing;
}

const shown = (fact: JudgedFact): ShownJudged => ({ ...shownFact(fact), standing: fact.standing });

const told = ({ facts, overturned }: Outcome): { facts: ShownJudged[]; overturned: Standing[] } => ({
  facts: facts.map(shown),
  overturned,
});

/**
 * Each answers only once the log and the graph have the change. Where another reviewer came first, the status is 409,
 * and the answer has that `standing` verdict beside its `error`.
 */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the page's types are drawn from it
export function verdictCalls(ports: JudgePorts) {
  return {
    /** Null clears. `seen` is the verdict that the page showed, or null for none. A `turn` that comes again counts once. */
    verdict: call(
      {
        id: z.string(),
        verdict: Verdict.nullable(),
        reviewer: Reviewer.optional(),
        seen: Verdict.nullable().optional(),
        turn: z.string().min(1).max(100).optional(),
      },
      async ({ id, verdict, ...judging }) => told(await review(ports, [id], verdict, judging)),
    ),

    add: call({ ...NewFact.shape, reviewer: Reviewer.optional() }, async ({ reviewer, ...fact }) =>
      told(await addFact(ports, fact, { reviewer })),
    ),

    /** The answer has the rejected fact and the right one. */
    correct: call(
      {
        id: z.string(),
        ...Correction.shape,
        reviewer: Reviewer.optional(),
        seen: Verdict.nullable().optional(),
      },
      async ({ id, reviewer, seen, ...correction }) =>
        told(await correctFact(ports, id, correction, { reviewer, seen })),
    ),

    /** Merges two entities, or keeps them apart. */
    join: call({ ...JoinRequest.shape, join: Join, reviewer: Reviewer }, ({ join, reviewer, ...pair }) =>
      joinEntities(ports, pair, join, reviewer),
    ),

    undo: call({ reviewer: Reviewer }, async ({ reviewer }) =>
      told((await undoJoin(ports, reviewer)) ? { facts: [], overturned: [] } : await undo(ports, reviewer)),
    ),

    /** The facts that `undo` would change, which are none if there is nothing to undo. */
    undoable: call({ reviewer: Reviewer }, async ({ reviewer }) =>
      (await undoable(ports, reviewer)).map(shown),
    ),

    /** The facts as they are now, each with whose verdict it has. */
    standings: call({ ids: z.array(z.string()) }, async ({ ids }) => {
      await ports.verdicts.catchUp();
      return (await ports.graph.facts(ids)).map((fact) => shown(judged(ports, fact)));
    }),
  };
}
