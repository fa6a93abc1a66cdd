import type { ElementDefinition } from 'cytoscape';
import type { ShownFact, ShownValue } from '../../../../graph/browse/shown-facts.js';
import { subjectOf } from '../fact/claim.js';
import { termOf } from '../fact/term.js';

/**
 * Each fact is an edge from its subject to its value, and to any of `centres` that qualifies it. The `entity` of a node,
 * and the `fact` of an edge or a literal, say what a click on it means.
 */
export function elementsOf(facts: readonly ShownFact[], centres: readonly string[]): ElementDefinition[] {
  const elements = new Map<string, ElementDefinition>();
  for (const fact of facts) {
    const node = ({ label, entity }: ShownValue): string => {
      const id = entity ? `entity ${entity}` : `literal ${fact.id}`;
      const classes = entity ? (centres.includes(entity) ? 'centre' : '') : 'literal';
      elements.set(id, {
        group: 'nodes',
        data: { id, label, ...(entity ? { entity } : { fact: fact.id }) },
        classes,
      });
      return id;
    };
    const fallen = fact.verdict === 'rejected' ? 'rejected' : fact.status === 'active' ? '' : 'retracted';
    const edge = (label: string, to: ShownValue, kind: string): void => {
      const [source, target] = [node(subjectOf(fact)), node(to)];
      const data = { source, target, fact: fact.id, label: fallen ? `${label}\n(${fallen})` : label };
      const id = `${kind} ${fact.id} ${target}`;
      elements.set(id, {
        group: 'edges',
        data: { id, ...data },
        classes: fallen ? `${kind} ${fallen}` : kind,
      });
    };
    const term = fact.value.years ? undefined : termOf(fact);
    edge(term ? `${fact.propertyLabel}\n${term.text}` : fact.propertyLabel, fact.value, 'value');
    for (const { propertyLabel, value } of fact.qualifiers)
      if (value.entity && centres.includes(value.entity)) edge(propertyLabel, value, 'qualifier');
  }
  return [...elements.values()];
}
