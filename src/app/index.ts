/**
 * Reads text into a knowledge graph. {@link createExtractor} finds the facts of a text, {@link run} keeps a graph of
 * them, and {@link openGraph} reads that graph.
 *
 * @module factstream
 */
import type { Entity as EntitySchema } from '../../schemas/entity.js';
import type { Fact as FactSchema } from '../../schemas/fact.js';
import type { RevisionInput } from '../../schemas/revision.js';

export * from './library.js';
export { openReview, type Review, type ReviewOptions, type ReviewOutcome } from './reviewing.js';
export type { Correction, NewFact } from '../graph/review/mend-requests.js';
export { StaleViewError, type Standing } from '../graph/review/standing.js';

export type { Catalog, PageUpdate, Proposal, RelationExtractor, Sink } from './plugins.js';
export type { Source } from './revisions.js';
export type { FieldNames } from '../parse/record.js';
export { registerParser, type Parser, type Passage } from '../parse/parsers.js';
export { BadMessageError, OutageError, UsageError } from '../core/ports/errors.js';
export { compareVersions } from '../core/version.js';

export type { Candidate, Encoded, Mention } from '../core/document.js';
export type { GraphReader } from '../core/ports/graph.js';
export type { Logger } from '../core/ports/logger.js';
export type { RelationReport } from '../monitor/relation-report.js';
export type { JoinedEntity } from '../graph/review/join-entities.js';
export type { Status } from '../monitor/status.js';

/** One state of a page. @interface */
export type Revision = RevisionInput;
/** A line of `export` and `extract`. @interface */
export type Fact = FactSchema;
/** A thing or a property of a knowledge base. @interface */
export type Entity = EntitySchema;
