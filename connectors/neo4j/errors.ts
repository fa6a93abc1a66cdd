import { Neo4jError } from 'neo4j-driver';
import { placeAt, placeOfWord, queryFailure } from '../../src/graph/query-failure.js';
import { refusal } from '../../src/graph/read-only.js';
import { OutageError, UsageError } from '../../src/core/ports/errors.js';

/** What the driver says of a server that is older than the filter which we set on its notifications. */
const TOO_OLD = /upgrade to Neo4j|Unknown Bolt protocol version/i;
const POSITION = /^(.*) \(line \d+, column \d+ \(offset: (\d+)\)\)\r?\n/s;

function codeOf(error: unknown): string {
  return error instanceof Neo4jError ? error.code : '';
}

function firstLine(error: unknown): string {
  return (error as Error).message.split(/[\r\n]/)[0] ?? '';
}

/** Another writer got in the way: it held a lock that closed a cycle, or it made or deleted the same node or index. */
function isConflict(error: unknown): boolean {
  const lostRace = /\.(EntityNotFound|ConstraintValidationFailed|EquivalentSchemaRuleAlreadyExists)$/;
  return codeOf(error).startsWith('Neo.TransientError.Transaction.') || lostRace.test(codeOf(error));
}

/** A server that caches what a user may do, as with LDAP, wants a new connection from time to time. */
function isLapsedLogin(error: unknown): boolean {
  return codeOf(error).endsWith('.Security.AuthorizationExpired');
}

/** The same transaction may well succeed at once. */
export function isRetryable(error: unknown): boolean {
  return isConflict(error) || isLapsedLogin(error);
}

/** Sorts a driver's error by what the caller does next. `uri` must hold no credentials. */
export function portError(error: unknown, uri: string): unknown {
  if (!(error instanceof Neo4jError)) return error;
  if (!error.code.startsWith('Neo.') && TOO_OLD.test(error.message)) {
    return new UsageError(`Neo4j at ${uri} is too old: factstream needs 5.7 or newer`);
  }
  if (isLapsedLogin(error)) return new OutageError(`Neo4j at ${uri} asks for a new login`);
  if (error.code.endsWith('.Security.CredentialsExpired')) {
    return new UsageError(`Neo4j at ${uri} wants this user's password to be changed first`);
  }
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

/**
 * Turns what is wrong with a user's query into a `UsageError`, and leaves other errors alone. The server counts
 * positions from the start of `prefix`, which it was sent before the query.
 */
export function queryError(error: unknown, cypher: string, prefix: string): unknown {
  const code = codeOf(error);
  if (code.endsWith('.Statement.AccessMode')) return refusal('to write');
  const usersFault = /^Neo\.\w+\.(Statement|Procedure|Request)\.|MemoryError$|TransactionTimedOut/.test(code);
  if (!usersFault) return error;
  const { message } = error as Error;
  const [, reason, offset] = POSITION.exec(message) ?? [];
  if (reason) return queryFailure(reason, placeAt(cypher, Math.max(0, Number(offset) - prefix.length)));
  const parameter = /^Expected parameter\(s\): (\w+)/.exec(message)?.[1];
  // A value that can't be parsed is quoted below the reason, with a caret below that.
  return queryFailure(message.replace(/\s*\^\s*$/, ''), parameter && placeOfWord(cypher, `$${parameter}`));
}
