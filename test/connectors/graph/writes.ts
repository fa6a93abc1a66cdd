import type { Fact, PageFact } from '../../../schemas/fact.js';
import type { Prose } from '../../../schemas/prose.js';
import type { EntityValue, TimeValue, Value } from '../../../schemas/value.js';
import type { PageVersion } from '../../../schemas/version.js';
import { factId, qualifierKey } from '../../../src/core/identity.js';
import { timeValue } from '../../../src/core/time.js';
import { compareText, isRemoval } from '../../../src/core/version.js';
import { at } from '../../../src/core/lists.js';
import { details } from '../../../src/graph/joins/entity-values.js';
import type { Graph, GraphReader, PageWrite, WriteResult } from '../../../src/core/ports/graph.js';

export const entity = (id: string, label = `label of ${id}`): EntityValue & { label: string } => ({
  type: 'entity',
  id,
  label,
});
export const year = (year: number): TimeValue => timeValue({ year, month: 0, day: 0 }, 9);

interface FactOptions {
  subject?: EntityValue & { label: string };
  property?: string;
  qualifiers?: Record<string, Value>;
  evidence?: PageFact['evidence'];
}

export function fact(value: Value, options: FactOptions = {}): PageFact {
  const { subject = entity('Q1'), property = 'P69', evidence = [said('A sentence.')] } = options;
  const qualifiers = Object.entries(options.qualifiers ?? {})
    .map(([property, value]) => ({ property, value, propertyLabel: `label of ${property}` }))
    .sort((a, b) => compareText(qualifierKey(a), qualifierKey(b)));
  return {
    id: factId(subject.id, property, value, qualifiers),
    subject: { id: subject.id, label: subject.label, ...details(subject) },
    property,
    propertyLabel: `label of ${property}`,
    value,
    qualifiers,
    wikidata: 'missing',
    violations: [],
    evidence,
  };
}

export function said(text: string, confidence = 0.5, ...more: string[]): PageFact['evidence'][number] {
  return { sentences: [text, ...more], confidence };
}

function proseOf(facts: PageFact[]): Prose {
  const texts = facts.flatMap(({ evidence }) => evidence.flatMap(({ sentences }) => sentences));
  const sentences = texts.map((text) => ({ text, section: '', paragraph: 0, links: [], bold: [] }));
  return { v: 1, format: 'wikitext', sentences };
}

/** A later revision has a later time. */
export function write(
  pageId: string,
  revision: number,
  facts: PageFact[],
  rest: Partial<PageVersion> = {},
): PageWrite {
  const timestamp = new Date(Date.UTC(2020, 0, 1, 0, revision)).toISOString();
  const version: PageVersion = { timestamp, revisionId: String(revision), kind: 'edit', epoch: 1, ...rest };
  const url = `https://wiki.example/?oldid=${revision}`;
  const page = { source: 'wiki', pageId, title: `Page ${pageId}`, url };
  return isRemoval(version) ? { page, version, facts: [] } : { page, version, prose: proseOf(facts), facts };
}

export async function writePage(graph: Graph, write: PageWrite): Promise<WriteResult> {
  return at(await graph.writePages([write]), 0);
}

export async function exported(graph: GraphReader, including = {}): Promise<Fact[]> {
  const facts: Fact[] = [];
  for await (const fact of graph.activeFacts(including)) facts.push(fact);
  return facts;
}

export async function column(graph: GraphReader, cypher: string, parameters = {}): Promise<unknown[]> {
  return (await graph.query(cypher, parameters)).map((row) => Object.values(row)[0]);
}
