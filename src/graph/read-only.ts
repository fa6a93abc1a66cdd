import { UsageError } from '../core/ports/errors.js';
import { lineAt, placeAt } from './query-failure.js';

/** The group is the start of one that is never closed. */
const QUOTED_OR_COMMENT =
  /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\/\/[^\r\n]*|\/\*.*?\*\/|(['"`]|\/\*).*/gs;
const READING_START = /^\s*(MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL)\b/i;
const LOAD = /\bLOAD\W+(CSV|FROM|WITH\W+HEADERS)\b/i;
/** Not a property, a parameter or an alias named `call`, nor a subquery. */
const PROCEDURE_CALL = /(?<![$]|[a-z_]\.|\bAS\s+)\bCALL\b\s*([^\s({,.:)][^(=]*)([(=]|$)/gi;

/** A plug-in's functions, such as APOC's, have a namespace, and some run Cypher or read files. */
const NAMESPACED_CALL = /(?<![\w$"]|\. ?|\bCALL )([a-z_]\w*|"")\s*(?:\.\s*(?:\w+|"")\s*)+\(|""\s*\(/gi;
const BUILT_IN_NAMESPACE = /^(?:(?:local)?(?:date|time|datetime)|duration|point|vector)$/i;

/** Procedures that describe the graph. Others read files or change settings, even in a read-only transaction. */
const SCHEMA_PROCEDURE =
  /^(show_tables|table_info|show_connection|db\.(labels|relationshipTypes|propertyKeys|schema\.\w+))$/i;

/** The parameters that a query names outside its strings and comments, each once. */
export function parametersIn(cypher: string): string[] {
  return [...new Set(cypher.replace(QUOTED_OR_COMMENT, ' ').match(/(?<=\$)[\p{L}\p{N}_]+/gu))];
}

export function refusal(what: string): UsageError {
  return new UsageError(`query is read-only, and refuses ${what}`);
}

export function timeoutError(timeoutMs: number): UsageError {
  return new UsageError(`the query was stopped after ${timeoutMs / 1000} s`);
}

export function checkProcedure(name: string): void {
  if (!SCHEMA_PROCEDURE.test(name.trim())) throw refusal('procedures other than those that list the schema');
}

/**
 * Refuses what a store calls read-only though it is not: transaction control, settings and file access. The store
 * itself must still refuse writes. Returns the query with its comments blanked, so that the store runs the very
 * text that was checked, whatever its own idea of where a comment ends.
 */
export function checkReadOnly(cypher: string): string {
  const text = cypher.replace(QUOTED_OR_COMMENT, (match, unclosed: string | undefined, index: number) => {
    if (unclosed)
      throw new UsageError(
        `the query has a ${unclosed} in line ${lineAt(cypher, index)} that is never closed`,
      );
    return match.startsWith('/') ? match.replace(/[^\n]/g, ' ') : match;
  });
  const code = text.replace(QUOTED_OR_COMMENT, '""').replace(/\s+/g, ' ');
  if (!READING_START.test(code)) {
    const start = code.trim() ? placeAt(text, 0) : 'an empty statement';
    throw refusal(`${start}: start with MATCH, OPTIONAL MATCH, WITH, UNWIND, RETURN or CALL`);
  }
  if (/;\s*\S/.test(code)) throw refusal('more than one statement');
  if (LOAD.test(code)) throw refusal('to load files');
  for (const [, name = '', opening] of code.matchAll(PROCEDURE_CALL)) if (opening) checkProcedure(name);
  for (const [, namespace = ''] of code.matchAll(NAMESPACED_CALL))
    if (!BUILT_IN_NAMESPACE.test(namespace)) throw refusal("a plug-in's functions");
  return text;
}
