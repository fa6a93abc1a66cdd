import { equal } from 'node:assert/strict';
import { valueKey } from '../../../src/core/identity.js';
import type { GraphReader, PageWrite } from '../../../src/core/ports/graph.js';

const ACTIVE = "(:Fact {status: 'active'})";
const PATIENT = { timeoutMs: 600_000 };

export async function countOf(graph: GraphReader, pattern: string): Promise<number> {
  const [row] = await graph.query(`MATCH ${pattern} RETURN count(*) AS n`, {}, PATIENT);
  return Number(row?.n);
}

/** What a graph must hold of the pages' last writes. */
export class ExpectedCounts {
  /** By the pattern that counts them. */
  readonly #counts = new Map<string, number>();
  readonly #terms = new Set<string>();

  add({ facts }: PageWrite): void {
    const count = (pattern: string, more = 1): unknown =>
      this.#counts.set(pattern, (this.#counts.get(pattern) ?? 0) + more);
    count('(:Page)');
    for (const { subject, value, qualifiers, evidence } of facts) {
      for (const edge of ['', '-[:SUBJECT]->()', '-[:VALUE]->()']) count(ACTIVE + edge);
      count(`${ACTIVE}-[:QUALIFIER]->()`, qualifiers.length);
      count('()-[:RELATED]->()', Number(value.type === 'entity'));
      for (const edge of ['', '-[:SUPPORTS]->()', '-[:ON_PAGE]->()'])
        count(`(:Evidence {live: true})${edge}`, evidence.length);
      this.#terms.add(subject.id);
      for (const term of [value, ...qualifiers.map(({ value }) => value)]) this.#terms.add(valueKey(term));
    }
  }

  /** Each fact between two entities must be in one typed edge, unless they are one thing. */
  async checkTypedEdges(graph: GraphReader): Promise<void> {
    const [row] = await graph.query(
      'MATCH (:Entity)-[r]->(:Entity) WHERE r.ended IS NOT NULL RETURN sum(size(r.facts)) AS n',
      {},
      PATIENT,
    );
    const related = await countOf(
      graph,
      '(a:Entity)-[:RELATED]->(b:Entity) WHERE a.canonical <> b.canonical',
    );
    equal(Number(row?.n), related, 'the typed edges have a wrong count of facts');
  }

  async check(graph: GraphReader): Promise<void> {
    for (const [pattern, expected] of this.#counts)
      equal(await countOf(graph, pattern), expected, `the graph has a wrong count of ${pattern}`);
    // Retracted facts keep their terms.
    if ((await graph.counts()).facts.retracted === 0)
      equal((await countOf(graph, '(:Entity)')) + (await countOf(graph, '(:Literal)')), this.#terms.size);
  }
}
