import type { Statement } from '../../../schemas/entity.js';
import type { Value } from '../../../schemas/value.js';
import { contradicts, valuesAgree } from '../../core/agreement.js';
import type { FactRecord } from '../../core/ports/graph.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { lookUpProperties, propertyOf } from '../../core/relations.js';
import { shownValue, type ShownFact } from './shown-facts.js';

/** What the knowledge base holds of a fact's subject and property. */
export interface Held {
  /** Absent where it does not know the subject. Those with the fact's own value come first. */
  statements?: Pick<ShownFact, 'value' | 'qualifiers'>[];
  /** For each of the fact's qualifiers, in order: how it stands to the closest statement with the same value. */
  qualifiers: ('known' | 'new' | 'differs')[];
}

function standingOf({ qualifiers }: FactRecord, statement: Statement): Held['qualifiers'] {
  return qualifiers.map((qualifier) => {
    if (contradicts(statement.qualifiers, qualifier)) return 'differs';
    return statement.qualifiers.some(({ property }) => property === qualifier.property) ? 'known' : 'new';
  });
}

function distance(standing: Held['qualifiers']): number {
  const count = (kind: string): number => standing.filter((one) => one === kind).length;
  return count('differs') * (standing.length + 1) + count('new');
}

export async function heldStatements(kb: KnowledgeBase, fact: FactRecord): Promise<Held> {
  const subject = (await kb.subjects([fact.subject.id])).get(fact.subject.id);
  if (!subject) return { qualifiers: [] };
  const all = subject.statements.filter(({ property }) => property === propertyOf(kb, fact.property));
  const same = all.filter(({ value }) => valuesAgree(value, fact.value));
  const [closest = []] = same.map((one) => standingOf(fact, one)).sort((a, b) => distance(a) - distance(b));

  const qualifiers = all.flatMap(({ qualifiers }) => qualifiers);
  const items = await kb.entities(
    [...all, ...qualifiers].flatMap(({ value }) => (value.type === 'entity' ? value.id : [])),
  );
  const properties = await lookUpProperties(
    kb,
    qualifiers.map(({ property }) => property),
  );
  // The graph may have no such entity, so none is a link.
  const named = (value: Value): ShownFact['value'] => ({
    label: (value.type === 'entity' && items.get(value.id)?.label) || shownValue(value).label,
  });
  const labelOf = (id: string): string =>
    fact.qualifiers.find(({ property }) => property === id)?.propertyLabel ?? properties.get(id)?.label ?? id;
  return {
    qualifiers: closest,
    statements: [...new Set([...same, ...all])].map(({ value, qualifiers }) => ({
      value: named(value),
      qualifiers: qualifiers.map(({ property, value }) => ({
        property,
        propertyLabel: labelOf(property),
        value: named(value),
      })),
    })),
  };
}
