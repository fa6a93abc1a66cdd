import { DirectEdge, EDGES, NODES, propertyTypes } from '../../../schemas/graph.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import { RECIPES } from '../../graph/browse/cookbook.js';
import { notRejected } from '../../graph/browse/not-rejected.js';

const QUERIED = ['Fact', 'Entity', 'Literal', 'Evidence', 'Page'] as const;

const DIALECTS = {
  embedded:
    'The store is LadybugDB. Name every column with AS. Lists start at 1, a shortest path is -[:RELATED* SHORTEST 1..5]-, and there is no datetime().',
  neo4j: 'The store is Neo4j 5.',
};

/** The graph model in a few lines, for whoever writes Cypher. */
export function describeModel(store: keyof typeof DIALECTS): string {
  const nodes = QUERIED.map(
    (label) =>
      `(:${label} {${propertyTypes(NODES[label])
        .map(([name, type]) => `${name}: ${type}`)
        .join(', ')}})`,
  );
  const edges = Object.entries(EDGES).map(([type, { from, to, properties }]) => {
    const fields = properties ? ` {${Object.keys(properties.shape).join(', ')}}` : '';
    return `(:${from})-[:${type}${fields}]->(:${to.join('|')})`;
  });
  return [
    ...nodes,
    ...edges,
    `(:Entity)-[:EDUCATED_AT {${Object.keys(DirectEdge.shape).join(', ')}}]->(:Entity), and so for each property's label: one for each term, between canonical entities.`,
    `Retracted and rejected facts keep their nodes, so ask for f.status = 'active' AND ${notRejected('f')}.`,
    'Evidence that is not live has left its page. Entities with the same canonical are one thing.',
    "A fact's label is its property's. The qualifiers P580 and P582 are its start and its end.",
    DIALECTS[store],
  ].join('\n');
}

/** What this graph holds, and queries to start from. */
export async function describeContent(graph: GraphBrowser): Promise<Record<string, unknown>> {
  const properties = await graph.select(
    `MATCH (f:Fact) WHERE f.status = 'active' AND ${notRejected('f')}
     RETURN f.property AS property, min(f.label) AS label, count(*) AS facts ORDER BY facts DESC, property`,
  );
  return {
    properties,
    examples: RECIPES.map(({ question, parameters, cypher }) => ({ question, cypher, parameters })),
  };
}
