import { setTimeout as sleep } from 'node:timers/promises';
import type { RemovedReason } from '../../../schemas/graph.js';
import { isSelected, type FactSelection } from '../exports/selection.js';
import { compareText } from '../../core/version.js';
import { groupBy } from '../../core/lists.js';
import { OutageError } from '../../core/ports/errors.js';
import type { EvidenceRecord, FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import type { Logger } from '../../core/ports/logger.js';

const BATCH = 500;
const POLL_MS = 1000;
/** A write is dated before it commits, and workers' clocks differ. So a follower looks back this far for late ones. */
const LATE_MS = 60_000;

export interface Change {
  at: string;
  change: 'added' | 'retracted';
  reason?: RemovedReason;
  /** With the evidence that came or went then. */
  fact: FactRecord;
}

/** A rejection takes a fact from those who leave rejected ones out, and its repeal gives it back. */
export interface VerdictEvent extends Omit<Change, 'reason'> {
  reason?: 'rejected';
}

/** When a fact became active and ceased to be. A write that swaps one sentence for another is no change. */
export function historyOf(fact: FactRecord): Change[] {
  const events = fact.evidence.flatMap((one): { at: string; step: number; one: EvidenceRecord }[] => [
    { at: one.addedAt, step: 1, one },
    ...(one.removedAt ? [{ at: one.removedAt, step: -1, one }] : []),
  ]);
  let live = 0;
  return [...groupBy(events, ({ at }) => at)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([at, same]): Change[] => {
      const before = live;
      for (const { step } of same) live += step;
      if (before > 0 === live > 0) return [];
      const evidence = same.map(({ one }) => one);
      const reason = evidence[0]?.removedReason ?? undefined;
      return [
        {
          at,
          ...(live ? { change: 'added' } : { change: 'retracted', reason }),
          fact: { ...fact, evidence },
        },
      ];
    });
}

interface Moment {
  at: string;
  id: string;
  /** The fact was rejected then, or ceased to be. */
  isVerdict?: boolean;
}

const keyOf = ({ at, id }: Moment): string => `${at} ${id}`;

/** The next times at which a fact gained or lost evidence, or a rejection. */
async function momentsAfter(graph: GraphBrowser, { at, id }: Moment): Promise<Moment[]> {
  const found: Moment[] = [];
  for (const [label, time, fact] of [
    ['Evidence', 'n.addedAt', 'n.factId'],
    ['Evidence', 'n.removedAt', 'n.factId'],
    ['Fact', 'n.overturnedAt', 'n.id'],
  ]) {
    const cypher = `MATCH (n:${label}) WHERE ${time} >= $at AND (${time} > $at OR ${fact} > $id)
      RETURN DISTINCT ${time} AS at, ${fact} AS id ORDER BY at, id LIMIT ${BATCH}`;
    const moments = (await graph.select(cypher, { at, id })) as unknown as Moment[];
    found.push(...moments.map((moment) => ({ ...moment, isVerdict: label === 'Fact' })));
  }
  const distinct = new Map(found.map((moment) => [keyOf(moment), moment]));
  return [...distinct.values()].sort((a, b) => compareText(keyOf(a), keyOf(b))).slice(0, BATCH);
}

/** Reads the graph's changes from an ISO time on. Each call of `next` gives those that it has not given yet. */
export class ChangeReader {
  #seen = new Set<string>();
  #from: string;
  readonly #started = new Date().toISOString();

  constructor(
    private readonly graph: GraphBrowser,
    private readonly since: string,
    private readonly selection: FactSelection = {},
  ) {
    this.#from = since;
  }

  async *next(): AsyncGenerator<Change | VerdictEvent> {
    const lookBack = new Date(Date.now() - LATE_MS).toISOString();
    let moments = await momentsAfter(this.graph, { at: this.#from, id: '' });
    for (let last = moments.at(-1); last; last = moments.at(-1)) {
      const fresh = moments.filter((moment) => !this.#seen.has(keyOf(moment)));
      const facts = fresh.length ? await this.graph.facts([...new Set(fresh.map(({ id }) => id))]) : [];
      const changes = new Map(
        facts.flatMap(historyOf).map((change) => [keyOf({ at: change.at, id: change.fact.id }), change]),
      );
      const byId = new Map(facts.map((fact) => [fact.id, fact]));
      for (const moment of fresh) {
        const change = changes.get(keyOf(moment));
        if (moment.at >= lookBack) this.#seen.add(keyOf(moment));
        if (change && isSelected(change.fact, this.selection)) yield change;
        const reviewed = moment.isVerdict && byId.get(moment.id);
        if (reviewed) yield* this.#turnOf(reviewed, moment.at);
      }
      moments = moments.length < BATCH ? [] : await momentsAfter(this.graph, last);
    }
    this.#from = lookBack > this.since ? lookBack : this.since;
    this.#seen = new Set([...this.#seen].filter((key) => key >= lookBack));
  }

  /** Goes on with new changes until `stop`, through any outage. */
  async *follow(stop: AbortSignal, logger: Logger): AsyncGenerator<Change | VerdictEvent> {
    while (!stop.aborted) {
      try {
        for await (const change of this.next()) {
          if (stop.aborted) return;
          yield change;
        }
      } catch (error) {
        if (!(error instanceof OutageError)) throw error;
        logger.warn(`${error.message} (trying again)`);
      }
      await sleep(POLL_MS, undefined, { signal: stop }).catch(() => undefined);
    }
  }

  #turnOf(record: FactRecord, at: string): VerdictEvent[] {
    const { verdict, ...rest } = this.selection;
    // Its whole history has then been given, or left out, under its present verdict.
    const isTold = at < this.#started && record.evidence.every(({ addedAt }) => addedAt >= this.since);
    if (isTold || verdict?.includes('rejected')) return [];
    const fact = { ...record, evidence: record.evidence.filter(({ live }) => live) };
    if (fact.verdict === 'rejected')
      return isSelected(fact, { ...rest, verdict: ['rejected'] })
        ? [{ at, change: 'retracted', reason: 'rejected', fact }]
        : [];
    return fact.status === 'active' && isSelected(fact, this.selection)
      ? [{ at, change: 'added', fact }]
      : [];
  }
}
