import type { EvidenceNode, FactNode } from '../../schemas/graph.js';
import { sortedUnion } from '../core/lists.js';
import type { WriteResult } from '../core/ports/graph.js';
import type { NodeUpdate } from './changes.js';
import type { WriteStep } from './page-draft.js';
import type { StatedFact } from './stated-facts.js';

export type Support = Pick<
  EvidenceNode,
  'id' | 'factId' | 'live' | 'confidence' | 'inferred' | 'violations' | 'writtenOn'
>;
type Aggregate = Pick<FactNode, 'status' | 'confidence' | 'inferred' | 'violations' | 'writtenOn'>;
export type CreatedFact = StatedFact & { node: FactNode };

/** What a batch of writes does to facts, all told. */
export interface FactChanges {
  created: CreatedFact[];
  kept: NodeUpdate<FactNode>[];
  /** The latest statement of each kept fact that has one. */
  restated: StatedFact[];
  /** Stored, and left with no evidence at all. */
  dropped: FactNode[];
}

/** The facts whose evidence a step changes in a way that bears on them. */
export function recounted({ added, reweighed, retired, dropped }: WriteStep): string[] {
  return [...added, ...reweighed, ...retired, ...dropped];
}

function aggregate(support: Support[]): Aggregate {
  const live = support.filter(({ live }) => live);
  return {
    status: live.length ? 'active' : 'retracted',
    confidence: live.reduce<number | null>(
      (best, { confidence }) => Math.max(confidence, best ?? -Infinity),
      null,
    ),
    inferred: (live.length ? live : support).every(({ inferred }) => inferred),
    violations: sortedUnion(live.map(({ violations }) => violations)),
    writtenOn: sortedUnion(live.map(({ writtenOn }) => (writtenOn ? [writtenOn] : []))).at(-1) ?? null,
  };
}

/** Facts, in memory, as one step after another changes them. */
export class FactDraft {
  /** How much evidence each recounted fact has, on all pages. */
  private readonly tallies = new Map<string, { live: number; all: number }>();
  private readonly stated = new Map<string, StatedFact>();
  /** A fact takes a verdict from the write that creates it, and from no later one. */
  private readonly creators = new Map<string, Pick<FactNode, 'verdict'>>();

  /** `stored` must cover every fact that the steps name, and `support` every one that they recount. */
  constructor(
    private readonly stored: FactNode[],
    support: Support[],
  ) {
    for (const { factId, live } of support) {
      const tally = this.tally(factId);
      tally.all++;
      if (live) tally.live++;
    }
  }

  take(step: WriteStep): WriteResult {
    const [added, retracted]: [string[], string[]] = [[], []];
    for (const [id, fact] of step.stated) this.stated.set(id, fact);
    for (const id of step.added) {
      const tally = this.tally(id);
      if (tally.all++ === 0) this.creators.set(id, { verdict: step.stated.get(id)?.node.verdict ?? null });
      if (tally.live++ === 0) added.push(id);
    }
    for (const id of step.retired) if (--this.tally(id).live === 0) retracted.push(id);
    for (const id of step.dropped) this.tally(id).all--;
    for (const id of step.reweighed) this.tally(id);
    return { written: step.written, added: added.sort(), retracted: retracted.sort() };
  }

  /** `supportOf` gives a recounted fact's evidence after the last step. */
  changes(supportOf: (id: string) => Support[]): FactChanges {
    const changes: FactChanges = { created: [], kept: [], restated: [], dropped: [] };
    const unstored = new Map(this.stated);
    for (const before of this.stored) {
      const { id } = before;
      const [fact, tally] = [this.stated.get(id), this.tallies.get(id)];
      unstored.delete(id);
      if (tally?.all === 0) {
        changes.dropped.push(before);
        continue;
      }
      const { label, wikidata } = fact?.node ?? before;
      const { verdict } = this.creators.get(id) ?? before;
      const after = { ...before, label, wikidata, verdict, ...(tally && aggregate(supportOf(id))) };
      changes.kept.push({ before, after });
      if (fact) changes.restated.push(fact);
    }
    for (const [id, fact] of unstored) {
      if (!this.tallies.get(id)?.all) continue;
      const node = Object.assign(aggregate(supportOf(id)), fact.node, this.creators.get(id));
      changes.created.push({ ...fact, node });
    }
    return changes;
  }

  private tally(id: string): { live: number; all: number } {
    const tally = this.tallies.get(id) ?? { live: 0, all: 0 };
    this.tallies.set(id, tally);
    return tally;
  }
}
