import { placeAt, placeOfWord, queryFailure } from '../../src/graph/query-failure.js';
import { timeoutError, refusal } from '../../src/graph/read-only.js';
import { UsageError } from '../../src/core/ports/errors.js';

/** The line that is quoted after it is left off. */
const SYNTAX = /^Parser exception: (.*) \(line: (\d+), offset: (\d+)\)\n/s;
const UNKNOWN_NAME =
  /(?:Variable|find property|Table|function) (\S+) (?:is not in scope|for|does not exist)|^Parameter (\S+) not found/;

/** LadybugDB counts in code points, from the start of the line, once it has dropped the query's leading space. */
function indexOf(cypher: string, line: number, offset: number): number {
  const lines = cypher.trimStart().split(/(?<=\n)/);
  return (
    cypher.search(/\S/) +
    [...lines.slice(0, line - 1), ...[...(lines[line - 1] ?? '')].slice(0, offset)].join('').length
  );
}

/** Says what is wrong with a user's query, and where. */
export function queryError(error: Error, cypher: string, timeoutMs: number): UsageError {
  const { message } = error;
  if (error instanceof UsageError) return error;
  const [, reason, line, offset] = SYNTAX.exec(message) ?? [];
  if (reason) {
    // This one repeats the query so far, and names a rule of the grammar.
    const plain = reason.startsWith('Invalid input <') ? 'Invalid input' : reason;
    return queryFailure(plain, placeAt(cypher, indexOf(cypher, Number(line), Number(offset))));
  }
  if (/read-only transaction/i.test(message)) return refusal('to write');
  if (message.startsWith('Interrupted')) return timeoutError(timeoutMs);
  const [, name, parameter] = UNKNOWN_NAME.exec(message) ?? [];
  const word = parameter ? `$${parameter}` : name;
  return queryFailure(message, word && placeOfWord(cypher, word));
}

/** LadybugDB does not tell a full disk from other failures: after a short write it gives a stale `errno`. */
export function isDiskFailure(error: unknown): boolean {
  return (
    !(error instanceof UsageError) &&
    /IO exception: Cannot write|No space left|ENOSPC|EFBIG/.test(String(error))
  );
}
