import { Neo4jError } from 'neo4j-driver';
import { UsageError } from '../../src/core/ports/errors.js';
import { OverloadError } from '../cypher/store.js';
import { OWN_PREFIX } from './own-nodes.js';

const USERS_LABEL = new RegExp(`with label \`(?!${OWN_PREFIX})`);

/** A write that a smaller one may get past. The server has several names for a transaction that it has ended. */
export function overloadError(error: unknown, isLate: boolean, uri: string): OverloadError | undefined {
  if (!(error instanceof Neo4jError) || !error.code.startsWith('Neo.')) return undefined;
  if (/OutOfMemoryError$|TransactionMemoryLimit$/.test(error.code))
    return new OverloadError(`Neo4j at ${uri} lacks the memory for a write: give it a larger heap`);
  if (isLate || error.code.includes('.TransactionTimedOut'))
    return new OverloadError(`Neo4j at ${uri} ended a transaction that was held up`);
  return undefined;
}

/** A constraint of the user's refuses one of our nodes, however often it is tried. */
export function clashError(error: unknown, uri: string): UsageError | undefined {
  if (!(error instanceof Neo4jError) || !error.code.endsWith('.ConstraintValidationFailed')) return undefined;
  if (!USERS_LABEL.test(error.message)) return undefined;
  return new UsageError(
    `A constraint in Neo4j at ${uri} refuses a node of factstream's (${error.message.split('\n')[0]}): ` +
      'drop it, which SHOW CONSTRAINTS names, or give factstream a database of its own',
  );
}
