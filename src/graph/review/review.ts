import type { PageFact } from '../../../schemas/fact.js';
import type { Verdict, VerdictMessage } from '../../../schemas/verdict.js';
import { factIdsAbout } from '../browse/entities.js';
import { digest } from '../../core/identity.js';
import { chunk, sortedUnion } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import type { Log, Message } from '../../core/ports/log.js';
import { hashed, type Verdicts } from './verdicts.js';

const ADOPTED_AT_ONCE = 500;

export interface ReviewPorts {
  log: Log;
  graph: GraphBrowser;
  verdicts: Verdicts;
}

/** Brings the graph into line with the verdicts, for all facts of these facts' subjects, since they may inherit one. */
async function applyToSubjects(
  { graph, verdicts }: ReviewPorts,
  reviewed: readonly Pick<PageFact, 'subject'>[],
): Promise<void> {
  for (const subject of new Set(reviewed.map(({ subject }) => subject.id))) {
    const facts = await graph.facts(await factIdsAbout(graph, subject));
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

function verdictMessage(fact: FactRecord, verdict: Verdict | null): Message {
  const read = fact.evidence.filter(({ live }) => live);
  const message: VerdictMessage = {
    v: 1,
    at: new Date().toISOString(),
    verdict,
    ...hashed(fact),
    pages: sortedUnion([read.map(({ page }) => page)]),
    sentences: sortedUnion([read.map(({ text }) => digest(text))]),
    ...(verdict === 'accepted' && {
      evidence: read.map(({ page, sentences, confidence }) => ({
        page,
        sentences: sentences.map(digest),
        confidence,
      })),
      propertyNames: Object.fromEntries(
        [fact, ...fact.qualifiers].map((one) => [one.property, one.propertyLabel]),
      ),
      conflicts: fact.wikidata === 'conflicts',
    }),
  };
  return { key: fact.id, value: Buffer.from(JSON.stringify(message)) };
}

/** Puts the verdicts that only the graph has on the log, which takes that graph over from another. */
export async function adoptVerdicts({ log, graph, verdicts }: ReviewPorts): Promise<void> {
  await verdicts.catchUp();
  const rows = await graph.select('MATCH (f:Fact) WHERE f.verdict IS NOT NULL RETURN f.id AS id');
  for (const some of chunk(rows, ADOPTED_AT_ONCE)) {
    const facts = (await graph.facts(some.map(({ id }) => String(id)))).filter((fact) => !verdicts.of(fact));
    await log.append(
      'verdicts',
      facts.map((fact) => verdictMessage(fact, fact.verdict ?? null)),
    );
  }
}

/** Gives all the facts one verdict, or with null takes theirs back. If one is unknown, none is changed. */
export async function review(ports: ReviewPorts, ids: string[], verdict: Verdict | null): Promise<void> {
  const facts = await ports.graph.facts(ids);
  const known = new Set(facts.map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined)
    throw new UsageError(
      `There is no fact ${unknown.slice(0, 40)}: "factstream review list" gives their ids`,
    );
  await ports.log.append(
    'verdicts',
    facts.map((fact) => verdictMessage(fact, verdict)),
  );
  await ports.verdicts.catchUp();
  await applyToSubjects(ports, facts);
  const heir = verdict ? undefined : facts.find((fact) => ports.verdicts.of(fact));
  if (heir)
    throw new UsageError(
      `Fact ${heir.id} is still ${ports.verdicts.of(heir)}, by the verdict on the same triple with other qualifiers: clear that one too`,
    );
}
