import type { HeldOutScore, ModelSpec } from '../../schemas/model.js';
import type { Counts, PageCounts } from '../../schemas/trial.js';
import type { Thing } from '../core/document.js';
import type { Claim } from '../decode/claims.js';
import { decodePage } from '../decode/decode-page.js';
import { valuesAgree } from '../core/agreement.js';
import { groupBy } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import { EMPTY_KNOWLEDGE_BASE } from '../core/ports/knowledge-base.js';
import { f1Of } from './f1.js';
import { LabelledFacts } from './labelled-facts.js';
import type { RereadPage } from './reread.js';
import type { Targets } from './targets.js';

class Counter {
  readonly counts: Counts = { found: 0, right: 0, wanted: 0, recalled: 0 };

  found(right: boolean): void {
    this.counts.found++;
    this.counts.right += Number(right);
  }

  wanted(recalled: boolean): void {
    this.counts.wanted++;
    this.counts.recalled += Number(recalled);
  }
}

const slotOf = ({ subject, property }: Pick<Claim, 'subject' | 'property'>): string =>
  `${serialOf(subject)} ${property}`;
const agree = (a: Thing, b: Thing): boolean => valuesAgree(a.value, b.value);

/**
 * Counts a model's facts against a page's labels, in the properties and scopes that `taught` was taught. What is
 * unlabelled is neither right nor wrong.
 */
export async function countFacts(
  read: RereadPage,
  spec: ModelSpec,
  taught: ModelSpec,
  targets: Targets,
  byProperty = new Map<string, Counter>(),
): Promise<PageCounts> {
  const [triples, qualifiers] = [new Counter(), new Counter()];
  const counterOf = (property: string): Counter =>
    byProperty.get(property) ?? byProperty.set(property, new Counter()).get(property)!;
  const labels = new LabelledFacts(read, taught, targets);
  const { outcomes } = await decodePage(read.document, spec, EMPTY_KNOWLEDGE_BASE);
  const found = outcomes.flatMap(({ claim, statements }) =>
    statements.length ? [{ claim, fillers: statements.flatMap(({ qualifiers }) => qualifiers) }] : [],
  );
  const bySlot = groupBy(found, ({ claim }) => slotOf(claim));
  for (const fact of labels.wanted) {
    const matches = (bySlot.get(slotOf(fact)) ?? []).filter(({ claim }) => agree(claim.value, fact.value));
    const given = matches.flatMap(({ fillers }) => fillers);
    for (const counter of [triples, counterOf(fact.property)]) counter.wanted(matches.length > 0);
    for (const [role, same] of groupBy(fact.qualifiers, ({ property }) => property))
      qualifiers.wanted(
        given.some((one) => one.property === role && same.some(({ thing }) => agree(thing, one.thing))),
      );
  }
  for (const { claim, fillers } of found) {
    const ruling = labels.isBackwards(claim) ? { target: 0 } : labels.judge(claim);
    if (!ruling) continue;
    for (const counter of [triples, counterOf(claim.property)]) counter.found(ruling.target === 1);
    for (const filler of fillers.filter((one) => labels.covers(claim, one))) {
      // The qualifiers of a false fact are false.
      const own = ruling.target ? labels.judge(claim, filler) : ruling;
      if (own) qualifiers.found(own.target === 1);
    }
  }
  return { triples: triples.counts, qualifiers: qualifiers.counts };
}

/** Gives nothing if there is no label to score by. */
export async function scoreHeldOut(
  pages: readonly RereadPage[],
  spec: ModelSpec,
  taught: ModelSpec,
  targets: Targets,
): Promise<HeldOutScore | undefined> {
  const byProperty = new Map<string, Counter>();
  const counts = await Promise.all(pages.map((read) => countFacts(read, spec, taught, targets, byProperty)));
  const properties = [...byProperty].map(([property, { counts }]) => ({ property, ...counts }));
  const [triples, qualifiers] = [counts.map((one) => one.triples), counts.map((one) => one.qualifiers)];
  return triples.some(({ wanted }) => wanted)
    ? { triples: f1Of(triples), qualifiers: f1Of(qualifiers), properties }
    : undefined;
}
