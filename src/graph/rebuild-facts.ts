import type { Evidence, Fact } from '../../schemas/fact.js';
import type { EntityNode, EvidenceNode, FactNode, PageNode } from '../../schemas/graph.js';
import { qualifierKey } from '../facts/identity.js';
import { compareText } from '../facts/version.js';
import { groupBy } from '../lists.js';
import { entityValue, valueOf, type Term } from './terms.js';

export type FactRow = Pick<FactNode, 'id' | 'property' | 'label' | 'wikidata' | 'violations'>;
export type EvidenceRow = Pick<
  EvidenceNode,
  'factId' | 'text' | 'sentences' | 'revisionId' | 'url' | 'confidence'
> &
  Pick<PageNode, 'source' | 'pageId' | 'title'>;

/** Facts, and in any order the ends of their edges. */
export interface FactRows {
  facts: FactRow[];
  subjects: { factId: string; node: EntityNode }[];
  values: { factId: string; term: Term }[];
  qualifiers: { factId: string; property: string; label: string; term: Term }[];
  evidence: EvidenceRow[];
}

function byFact<Row extends { factId: string }>(rows: Row[]): (id: string) => Row[] {
  const groups = groupBy(rows, ({ factId }) => factId);
  return (id) => groups.get(id) ?? [];
}

function rebuildEvidence({ source, pageId, title, revisionId, url, text, sentences }: EvidenceRow): Evidence {
  return {
    source,
    pageId,
    ...(title !== null && { title }),
    revisionId,
    ...(url !== null && { url }),
    text,
    sentences,
  };
}

export function compareEvidence(a: Evidence, b: Evidence): number {
  return (
    compareText(a.source, b.source) ||
    compareText(a.pageId, b.pageId) ||
    compareText(a.text, b.text) ||
    compareText(JSON.stringify(a.sentences), JSON.stringify(b.sentences))
  );
}

/** Every key and list has a fixed order, so that equal graphs export equal bytes. */
export function rebuildFacts(rows: FactRows): Fact[] {
  const [subjectsOf, valuesOf] = [byFact(rows.subjects), byFact(rows.values)];
  const [qualifiersOf, evidenceOf] = [byFact(rows.qualifiers), byFact(rows.evidence)];
  return rows.facts.flatMap(({ id, property, label, wikidata, violations }): Fact[] => {
    const [[subjectRow], [valueRow], evidence] = [subjectsOf(id), valuesOf(id), evidenceOf(id)];
    // Neo4j reads no snapshot: a writer may have retracted the fact between two statements.
    if (!subjectRow || !valueRow || evidence.length === 0) return [];
    const subject = entityValue(subjectRow.node);
    return [
      {
        id,
        subject: { id: subject.id, label: subject.label ?? subject.id },
        property,
        propertyLabel: label,
        value: valueOf(valueRow.term),
        qualifiers: qualifiersOf(id)
          .map((row) => ({ property: row.property, value: valueOf(row.term), propertyLabel: row.label }))
          .sort((a, b) => compareText(qualifierKey(a), qualifierKey(b))),
        confidence: evidence.reduce((highest, row) => Math.max(highest, row.confidence), -Infinity),
        wikidata,
        violations,
        evidence: evidence.map(rebuildEvidence).sort(compareEvidence),
      },
    ];
  });
}
