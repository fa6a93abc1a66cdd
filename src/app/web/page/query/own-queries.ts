import { keptIn } from '../store.js';

const MOST_KEPT = 20;

/** A query with its parameters, as they were typed. */
export interface Draft {
  cypher: string;
  texts: Record<string, string>;
}

/** What this browser's user has run or set aside, the newest first. */
export const ownQueries = keptIn<Draft[]>(localStorage, 'queries', []);

export const isOwn = (cypher: string): boolean => ownQueries.value.some((one) => one.cypher === cypher);

export function keepQuery(draft: Draft): void {
  const kept = ownQueries.value.map((one) => (one.cypher === draft.cypher ? draft : one));
  if (draft.cypher.trim()) ownQueries.set(isOwn(draft.cypher) ? kept : [draft, ...kept].slice(0, MOST_KEPT));
}

export function dropQuery(cypher: string): void {
  ownQueries.set(ownQueries.value.filter((one) => one.cypher !== cypher));
}
