/**
 * Reads text into a knowledge graph. {@link createExtractor} finds the facts of a text, {@link run} keeps a graph of
 * them, and {@link openGraph} reads that graph.
 *
 * @module factstream
 */
export * from './library.js';

export type { Catalog, PageUpdate, Proposal, RelationExtractor, Sink } from './plugins.js';
export type { Source } from './revisions.js';
export { registerParser, type Parser, type Passage } from '../parse/parsers.js';
export { BadMessageError, OutageError, UsageError } from '../core/ports/errors.js';
export { compareVersions } from '../core/version.js';

export type { Entity, Statement } from '../../schemas/entity.js';
export type { ArgumentSpan, Evidence, Fact } from '../../schemas/fact.js';
export type { RevisionInput as Revision } from '../../schemas/revision.js';
export type { Qualifier, Value } from '../../schemas/value.js';
export type { Candidate, Encoded, Mention } from '../core/document.js';
export type { GraphReader } from '../core/ports/graph.js';
export type { Logger } from '../core/ports/logger.js';
export type { Status } from '../monitor/status.js';
