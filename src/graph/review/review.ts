import type { PageFact } from '../../../schemas/fact.js';
import type { JoinMessage } from '../../../schemas/join.js';
import type { Addition, Verdict, VerdictMessage } from '../../../schemas/verdict.js';
import { factIdsAbout } from '../browse/entities.js';
import { digest } from '../../core/identity.js';
import { chunk, sortedUnion } from '../../core/lists.js';
import type { EvidenceRecord, FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import type { Log, Message } from '../../core/ports/log.js';
import { hashed, type Verdicts } from './verdicts.js';

const ADOPTED_AT_ONCE = 500;

export interface ReviewPorts {
  log: Log;
  graph: GraphBrowser;
  verdicts: Verdicts;
}

/** Brings the graph into line with the verdicts, for all facts of these facts' subjects, since they may inherit one. */
export async function applyToSubjects(
  { graph, verdicts }: ReviewPorts,
  reviewed: readonly Pick<PageFact, 'subject'>[],
  each?: (fact: FactRecord) => void,
): Promise<void> {
  for (const subject of new Set(reviewed.map(({ subject }) => subject.id))) {
    const facts = await graph.facts(await factIdsAbout(graph, subject));
    if (each) facts.forEach(each);
    const changed = facts.filter((fact) => fact.verdict !== verdicts.of(fact));
    if (changed.length)
      await graph.setVerdicts(changed.map((fact) => ({ id: fact.id, verdict: verdicts.of(fact) ?? null })));
  }
}

export async function applyVerdicts(ports: ReviewPorts, ids: string[]): Promise<void> {
  await ports.verdicts.catchUp();
  await applyToSubjects(ports, await ports.graph.facts(ids));
}

/** A review that came while a page was being read could not reach the facts that the page has just brought. */
export async function applyLateVerdicts(ports: ReviewPorts, written: readonly PageFact[]): Promise<void> {
  await ports.verdicts.catchUp();
  const late = written.filter((fact) => fact.verdict !== ports.verdicts.of(fact));
  await applyToSubjects(ports, late);
}

export const asMessage = (message: VerdictMessage): Message => ({
  key: message.fact,
  value: Buffer.from(JSON.stringify(message)),
});

/** Brings the graph into line with the last that was said of this message's pair, and of those that follow it. */
export async function applyJoin({ graph, verdicts }: ReviewPorts, message: JoinMessage): Promise<void> {
  if (message.page !== undefined) return;
  await verdicts.catchUp();
  for (
    let applied: JoinMessage | undefined;
    applied !== verdicts.joins.lastOn(message);
    await verdicts.catchUp()
  ) {
    applied = verdicts.joins.lastOn(message);
    const pairs = [{ ...message, join: applied?.join ?? null }, ...verdicts.joins.followersOf(message)];
    await graph.setJoins(pairs.map(({ one, other, join }) => ({ one, other, join })));
  }
}

export const asJoinMessage = (message: JoinMessage): Message => ({
  key: message.one,
  value: Buffer.from(JSON.stringify(message)),
});

export async function giveJoin(ports: ReviewPorts, message: JoinMessage): Promise<void> {
  await ports.log.append('verdicts', [asJoinMessage(message)]);
  await ports.verdicts.catchUp();
  await applyJoin(ports, message);
}

/** What a verdict needs of a fact, which may not be in the graph yet. */
export interface Stated extends Omit<PageFact, 'evidence'> {
  evidence: Pick<EvidenceRecord, 'live' | 'page' | 'text' | 'sentences' | 'confidence'>[];
}

export function verdictOn(fact: Stated, verdict: Verdict | null, added?: Addition[]): VerdictMessage {
  const read = fact.evidence.filter(({ live }) => live);
  return {
    v: 1,
    at: new Date().toISOString(),
    verdict,
    ...hashed(fact),
    pages: sortedUnion([read, added ?? []].map((all) => all.map(({ page }) => page))),
    sentences: sortedUnion([read.map(({ text }) => digest(text))]),
    ...((verdict === 'accepted' || added) && {
      evidence: read.map(({ page, sentences, confidence }) => ({
        page,
        sentences: sentences.map(digest),
        confidence,
      })),
      propertyNames: Object.fromEntries(
        [fact, ...fact.qualifiers].map((one) => [one.property, one.propertyLabel]),
      ),
      conflicts: fact.wikidata === 'conflicts',
      added,
    }),
  };
}

/** Puts the verdicts that only the graph has on the log, which takes that graph over from another. */
export async function adoptVerdicts({ log, graph, verdicts }: ReviewPorts): Promise<void> {
  await verdicts.catchUp();
  const rows = await graph.select('MATCH (f:Fact) WHERE f.verdict IS NOT NULL RETURN f.id AS id');
  for (const some of chunk(rows, ADOPTED_AT_ONCE)) {
    const facts = (await graph.facts(some.map(({ id }) => String(id)))).filter((fact) => !verdicts.of(fact));
    await log.append(
      'verdicts',
      facts.map((fact) => asMessage(verdictOn(fact, fact.verdict ?? null))),
    );
  }
}
