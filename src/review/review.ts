import type { Verdict, VerdictMessage } from '../../schemas/verdict.js';
import { factIdsAbout } from '../browse/entities.js';
import { UsageError } from '../ports/errors.js';
import type { GraphBrowser } from '../ports/graph.js';
import type { Log } from '../ports/log.js';
import { hashed, type Verdicts } from './verdicts.js';

export interface ReviewPorts {
  log: Log;
  graph: GraphBrowser;
  verdicts: Verdicts;
}

/** Brings the graph into line with the verdicts, for these facts and for those that may inherit from them. */
export async function applyVerdicts({ graph, verdicts }: ReviewPorts, ids: string[]): Promise<void> {
  await verdicts.catchUp();
  const subjects = new Set((await graph.facts(ids)).map(({ subject }) => subject.id));
  for (const subject of subjects) {
    const facts = await graph.facts(await factIdsAbout(graph, subject));
    const changed = facts.filter((fact) => fact.verdict !== verdicts.of(fact));
    await graph.setVerdicts(changed.map((fact) => ({ id: fact.id, verdict: verdicts.of(fact) ?? null })));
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
  const at = new Date().toISOString();
  const messages = facts.map((fact) => {
    const pages = [...new Set(fact.evidence.filter(({ live }) => live).map(({ page }) => page))];
    const message: VerdictMessage = { v: 1, at, verdict, ...hashed(fact), pages };
    return { key: fact.id, value: Buffer.from(JSON.stringify(message)) };
  });
  await ports.log.append('verdicts', messages);
  await applyVerdicts(ports, ids);
}
