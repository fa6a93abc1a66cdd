import { z } from 'zod';
import { WikidataStatus } from './fact.js';
import { EntityKind } from './value.js';
import { Verdict } from './verdict.js';
import { PageVersion } from './version.js';

/** Stored in each graph. Raise it with any change that an older factstream would misread. */
export const GRAPH_FORMAT = 2;

const Day = z.iso.date().nullable();

export const FactNode = z.object({
  id: z.string(),
  property: z.string(),
  /** The property's label. */
  label: z.string(),
  /** The highest of its live evidence; null once retracted. */
  confidence: z.number().nullable(),
  status: z.enum(['active', 'retracted']),
  wikidata: WikidataStatus,
  verdict: Verdict.nullable(),
  /** When it was last rejected, or ceased to be. */
  overturnedAt: z.string().nullable(),
  /** All its live evidence is inferred, or all its evidence was once it is retracted. */
  inferred: z.boolean(),
  /** The constraints that any of its live evidence breaks. */
  violations: z.array(z.string()),
  /** The first day that its start time (P580) may mean: "1903" gives 1903-01-01. */
  startEarliest: Day,
  startLatest: Day,
  endEarliest: Day,
  /** The last day that its end time (P582) may mean. All four dates lie in the years 1 to 9999. */
  endLatest: Day,
  /** It has an end time, though that be unknown, or a successor (P1366). */
  ended: z.boolean(),
  /** The latest of its live evidence. */
  writtenOn: z.string().nullable(),
});
export type FactNode = z.infer<typeof FactNode>;

export const EntityNode = z.object({
  id: z.string(),
  label: z.string().nullable(),
  /** The label of its canonical entity. */
  name: z.string().nullable(),
  /** What most of its pages take it for. */
  kind: EntityKind.nullable(),
  /** What else its pages call it. A canonical entity has the names of the others too. */
  aliases: z.array(z.string()),
  /** The id that stands for the whole thing: its own, or the one that its `SAME_AS` edges lead to. */
  canonical: z.string(),
  /** Whether the pages know the thing by another id too. */
  joined: z.boolean(),
  /** The whole id, where it has over 1,024 characters and `id` holds a shortened form. */
  fullId: z.string().nullable(),
  /** For `search`: the words of its label and aliases, in lower case and with no accents, each between spaces. */
  words: z.string(),
});
export type EntityNode = z.infer<typeof EntityNode>;

export const LiteralNode = z.object({
  id: z.string(),
  type: z.enum(['time', 'quantity', 'string']),
  label: z.string(),
  /** The string, the signed amount or the time, as Wikidata writes it. */
  value: z.string(),
  number: z.number().nullable(),
  unit: z.string().nullable(),
  time: z.string().nullable(),
  precision: z.int().nullable(),
  calendar: z.enum(['gregorian', 'julian']).nullable(),
  year: z.int().nullable(),
});
export type LiteralNode = z.infer<typeof LiteralNode>;

export const RemovedReason = z.enum(['edit', 'delete', 'model', 'suppress']);
export type RemovedReason = z.infer<typeof RemovedReason>;

export const EvidenceNode = z.object({
  id: z.string(),
  factId: z.string(),
  text: z.string(),
  sentences: z.array(z.string()),
  /** Where each sentence mentions the subject, the value and the qualifiers, as JSON. */
  marks: z.string(),
  revisionId: z.string(),
  url: z.string().nullable(),
  /** Its document's date, as `YYYY-MM-DD`. */
  writtenOn: z.string().nullable(),
  /** The epoch of the model that read it last. */
  model: z.int(),
  confidence: z.number(),
  /** Its sentences state what the fact follows from, and not the fact. */
  inferred: z.boolean(),
  violations: z.array(z.string()),
  /** False once its sentences have left the page. If they return, they are new evidence. */
  live: z.boolean(),
  /** The time of the write, as a UTC ISO string that sorts as text. So is `removedAt`. */
  addedAt: z.string(),
  /** The revision that was being written then. So is `removedBy`. */
  addedBy: z.string(),
  /** That revision's own time. So is `removedTimestamp`. Format 1 kept neither. */
  addedTimestamp: z.string().nullable(),
  removedAt: z.string().nullable(),
  removedBy: z.string().nullable(),
  removedTimestamp: z.string().nullable(),
  /** It is `model` where the revision is the same, and only the model changed. */
  removedReason: RemovedReason.nullable(),
});
export type EvidenceNode = z.infer<typeof EvidenceNode>;

export const PageNode = z.object({
  /** `source:pageId`. */
  id: z.string(),
  source: z.string(),
  pageId: z.string(),
  title: z.string().nullable(),
  url: z.string().nullable(),
  ...PageVersion.shape,
  arrival: z.string().nullable(),
  snapshot: z.boolean().nullable(),
  deleted: z.boolean(),
  /** The language of its paragraphs that were left out for not being English. */
  otherLanguage: z.string().nullable(),
  /** The graph's generation when the page was last read. */
  generation: z.int(),
});
export type PageNode = z.infer<typeof PageNode>;

/** What a graph was made from. */
export const GraphIdentity = z.object({
  graphId: z.string(),
  /** Null until a builder has opened it. */
  logId: z.string().nullable(),
  /** What its pages are linked against: empty for none, and null until a builder has said. */
  knowledgeBase: z.string().nullable(),
  /** Rises with each other log or knowledge base, which makes every page stale. */
  generation: z.int(),
  /** At least this many of the log's revisions were built. */
  built: z.int(),
});
export type GraphIdentity = z.infer<typeof GraphIdentity>;

/** The counts from which factstream works out `canonical` and its totals. It is not for queries. */
export const TallyNode = z.object({ id: z.string(), state: z.string() });

const MetaNode = z.object({ id: z.string(), format: z.int(), ...GraphIdentity.shape });

/** Every node is keyed by `id`. A property's name implies its type, on whichever node or edge it stands. */
export const NODES = {
  Fact: FactNode,
  Entity: EntityNode,
  Literal: LiteralNode,
  Evidence: EvidenceNode,
  Page: PageNode,
  Tally: TallyNode,
  Meta: MetaNode,
};
export type NodeLabel = keyof typeof NODES;
export type NodeOf<Label extends NodeLabel> = z.infer<(typeof NODES)[Label]>;

export const QualifierEdge = z.object({ property: z.string(), label: z.string() });
const RelatedEdge = QualifierEdge.extend({ factId: z.string(), confidence: z.number() });

/** One term of a relation between two canonical entities. Its type is made from the property's label. */
export const DirectEdge = z.object({
  /** The same for all terms of one triple. */
  id: z.string(),
  property: z.string(),
  label: z.string(),
  /** The ids of the active facts that state it, less the rejected ones. */
  facts: z.array(z.string()),
  confidence: z.number(),
  /** The first day that its most precise start may mean. */
  since: Day,
  /** The last day that its end may mean. */
  until: Day,
  ended: z.boolean(),
  /** The last day on which it is known to hold: by its own dates, or else by a document's. */
  asOf: Day,
});
export type DirectEdge = z.infer<typeof DirectEdge>;

export const EDGES: Record<string, { from: NodeLabel; to: NodeLabel[]; properties?: z.ZodObject }> = {
  SUBJECT: { from: 'Fact', to: ['Entity'] },
  VALUE: { from: 'Fact', to: ['Entity', 'Literal'] },
  QUALIFIER: { from: 'Fact', to: ['Entity', 'Literal'], properties: QualifierEdge },
  SUPPORTS: { from: 'Evidence', to: ['Fact'] },
  ON_PAGE: { from: 'Evidence', to: ['Page'] },
  RELATED: { from: 'Entity', to: ['Entity'], properties: RelatedEdge },
  // It repeats the id at its start, since LadybugDB is slow to read that from the other end.
  SAME_AS: { from: 'Entity', to: ['Entity'], properties: z.object({ id: z.string() }) },
};

export type PropertyType = 'string' | 'strings' | 'integer' | 'float' | 'boolean' | 'date';

function propertyType(schema: unknown): PropertyType {
  if (schema instanceof z.ZodNullable) return propertyType(schema.unwrap());
  if (schema instanceof z.ZodISODate) return 'date';
  if (schema instanceof z.ZodNumber) return schema.format === 'safeint' ? 'integer' : 'float';
  if (schema instanceof z.ZodBoolean) return 'boolean';
  return schema instanceof z.ZodArray ? 'strings' : 'string';
}

export function propertyTypes({ shape }: z.ZodObject): [name: string, type: PropertyType][] {
  return Object.entries(shape).map(([name, schema]) => [name, propertyType(schema)]);
}

const EDGE_PROPERTIES = [DirectEdge, ...Object.values(EDGES).flatMap(({ properties }) => properties ?? [])];
export const PROPERTY_TYPES = new Map([...Object.values(NODES), ...EDGE_PROPERTIES].flatMap(propertyTypes));
