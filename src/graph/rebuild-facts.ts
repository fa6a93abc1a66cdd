import { Fact, type Evidence, type Mark } from '../../schemas/fact.js';
import type { EntityNode, EvidenceNode, FactNode, PageNode } from '../../schemas/graph.js';
import { qualifierKey } from '../core/identity.js';
import { compareText } from '../core/version.js';
import { groupBy } from '../core/lists.js';
import { spansOf } from '../core/marks.js';
import type { EvidenceRecord, FactRecord } from '../core/ports/graph.js';
import { details } from './joins/entity-values.js';
import { entityValue, valueOf, type Term } from './terms.js';

export type FactRow = Pick<
  FactNode,
  'id' | 'property' | 'label' | 'wikidata' | 'inferred' | 'verdict' | 'violations'
>;
export type EvidenceRow = Pick<
  EvidenceNode,
  'factId' | 'text' | 'sentences' | 'marks' | 'revisionId' | 'url' | 'confidence'
> &
  Pick<PageNode, 'source' | 'pageId' | 'title'>;

/** Facts, and in any order the ends of their edges. */
interface FactRows<F = FactRow, E = EvidenceRow> {
  facts: F[];
  subjects: { factId: string; node: EntityNode }[];
  values: { factId: string; term: Term }[];
  qualifiers: { factId: string; property: string; label: string; term: Term }[];
  evidence: E[];
}

export type RecordRows = FactRows<
  FactRow & Pick<FactNode, 'status'>,
  EvidenceRow & EvidenceNode & { page: string }
>;

function byFact<Row extends { factId: string }>(rows: Row[]): (id: string) => Row[] {
  const groups = groupBy(rows, ({ factId }) => factId);
  return (id) => groups.get(id) ?? [];
}

function rebuildEvidence(row: EvidenceRow): Evidence {
  const { source, pageId, title, revisionId, url, text, sentences, marks } = row;
  return {
    source,
    pageId,
    ...(title !== null && { title }),
    revisionId,
    ...(url !== null && { url }),
    text,
    sentences,
    ...spansOf(JSON.parse(marks) as Mark[]),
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

type Claim = Omit<Fact, 'confidence' | 'wikidata' | 'inferred' | 'verdict' | 'violations' | 'evidence'>;

/** Each fact that has all its parts, with them. Neo4j reads no snapshot, so a writer may have taken some meanwhile. */
function joined<F extends FactRow, E extends EvidenceRow>(
  rows: FactRows<F, E>,
): { row: F; claim: Claim; evidence: E[] }[] {
  const [subjectsOf, valuesOf] = [byFact(rows.subjects), byFact(rows.values)];
  const [qualifiersOf, evidenceOf] = [byFact(rows.qualifiers), byFact(rows.evidence)];
  return rows.facts.flatMap((row) => {
    const { id, property, label } = row;
    const [[subjectRow], [valueRow], evidence] = [subjectsOf(id), valuesOf(id), evidenceOf(id)];
    if (!subjectRow || !valueRow || evidence.length === 0) return [];
    const subject = entityValue(subjectRow.node);
    const claim: Claim = {
      id,
      subject: { id: subject.id, label: subject.label ?? subject.id, ...details(subject) },
      property,
      propertyLabel: label,
      value: valueOf(valueRow.term),
      qualifiers: qualifiersOf(id)
        .map((row) => ({ property: row.property, value: valueOf(row.term), propertyLabel: row.label }))
        .sort((a, b) => compareText(qualifierKey(a), qualifierKey(b))),
    };
    return [{ row, claim, evidence }];
  });
}

function aggregate(
  { wikidata, inferred, verdict, violations }: FactRow,
  evidence: readonly EvidenceRow[],
): Omit<Fact, keyof Claim | 'evidence'> {
  const confidence = evidence.reduce((highest, row) => Math.max(highest, row.confidence), -Infinity);
  return { confidence, wikidata, ...(inferred && { inferred }), ...(verdict && { verdict }), violations };
}

/** Every key and list has a fixed order, so that equal graphs export equal bytes. */
export function rebuildFacts(rows: FactRows): Fact[] {
  return joined(rows).map(({ row, claim, evidence }) => ({
    ...claim,
    ...aggregate(row, evidence),
    evidence: evidence.map(rebuildEvidence).sort(compareEvidence),
  }));
}

export function rebuildRecords(rows: RecordRows): FactRecord[] {
  return joined(rows).map(({ row, claim, evidence }) => {
    const live = evidence.filter(({ live }) => live);
    const records = evidence.map((one): EvidenceRecord => {
      const { page, model, confidence, inferred, live, addedAt, addedBy, addedTimestamp } = one;
      const { removedAt, removedBy, removedTimestamp, removedReason } = one;
      const marks = JSON.parse(one.marks) as Mark[];
      return {
        ...rebuildEvidence(one),
        page,
        marks,
        ...(one.writtenOn && { writtenOn: one.writtenOn }),
        model,
        confidence,
        ...(inferred && { inferred }),
        live,
        addedAt,
        addedBy,
        addedTimestamp,
        removedAt,
        removedBy,
        removedTimestamp,
        removedReason,
      };
    });
    return {
      ...claim,
      status: row.status,
      ...aggregate(row, live.length ? live : evidence),
      evidence: records.sort((a, b) => compareText(a.addedAt, b.addedAt) || compareEvidence(a, b)),
    };
  });
}

/** As `export` has it. */
export function plainFact(record: FactRecord): Fact {
  return Fact.parse(record);
}
