import { Neo4jError } from 'neo4j-driver';
import { refusal } from '../../src/graph/read-only.js';
import { OutageError, UsageError } from '../../src/ports/errors.js';

function codeOf(error: unknown): string {
  return error instanceof Neo4jError ? error.code : '';
}

function firstLine(error: unknown): string {
  return (error as Error).message.split(/[\r\n]/)[0] ?? '';
}

/** Another writer got in the way: it held a lock that closed a cycle, or it made or deleted the same node or index. */
export function isConflict(error: unknown): boolean {
  const lostRace = /\.(EntityNotFound|ConstraintValidationFailed|EquivalentSchemaRuleAlreadyExists)$/;
  return codeOf(error).startsWith('Neo.TransientError.Transaction.') || lostRace.test(codeOf(error));
}

/** Sorts a driver's error by what the caller does next. `uri` must hold no credentials. */
export function portError(error: unknown, uri: string): unknown {
  if (!(error instanceof Neo4jError)) return error;
  if (error.code.endsWith('.Security.Forbidden')) {
    return new UsageError(`Neo4j at ${uri} does not allow this user to do that`);
  }
  if (error.code.startsWith('Neo.ClientError.Security.')) {
    return new UsageError(`Neo4j at ${uri} refused the credentials: check the user and the password`);
  }
  if (error.code.endsWith('.DatabaseNotFound')) {
    return new UsageError(`Neo4j at ${uri} has no database of that name`);
  }
  if (/\.(TransactionTimedOut\w*|LockClientStopped)$/.test(error.code)) {
    return new OutageError(`Neo4j at ${uri} ended a transaction that was held up`);
  }
  if (error.code.startsWith('Neo.DatabaseError.Transaction.')) {
    return new OutageError(
      `Neo4j at ${uri} cannot commit (${error.code}): if its disk is full, free some space and restart it`,
    );
  }
  if (error.code.startsWith('Neo.') && !error.retryable && !isConflict(error)) {
    const stopping = error.code.endsWith('.Terminated');
    if (!stopping) return new Error(`Neo4j at ${uri} failed: ${firstLine(error)}`, { cause: error });
  }
  // The driver's own messages run to paragraphs of advice; the system's error code says as much.
  const reason = /\bE[A-Z_]{4,}\b/.exec(error.message)?.[0] ?? error.code;
  return new OutageError(`cannot reach Neo4j at ${uri}${reason === 'N/A' ? '' : ` (${reason})`}`);
}

/** Turns what is wrong with a user's query into a `UsageError`, and leaves other errors alone. */
export function queryError(error: unknown): unknown {
  const code = codeOf(error);
  if (code.endsWith('.Statement.AccessMode')) return refusal('to write');
  const usersFault = /^Neo\.\w+\.(Statement|Procedure|Request)\.|MemoryError$|TransactionTimedOut/.test(code);
  return usersFault ? new UsageError(`the query failed: ${firstLine(error)}`) : error;
}
