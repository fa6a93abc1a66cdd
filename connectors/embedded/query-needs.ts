/** It matches pages or the `Meta` node, and nothing else. */
const PAGES_ALONE =
  /^MATCH \(\w+:(Page|Meta)( \{[^{}()]*\})?\)\s+(WHERE|RETURN)\b(?![^]*(MATCH|[-\p{Pd}\u00ad\u2212]))/iu;
/** An edge that is not plainly given a type, or a procedure that may list the tables. */
const ANY_TYPE = /[-\p{Pd}\u00ad\u2212]\s*([-\p{Pd}\u00ad\u2212/]|\[(?!\s*\w*\s*:))|\bCALL\b/iu;

/** What LadybugDB must have got before it runs a statement. In doubt, these say more than it needs. */
export const readsPagesAlone = (cypher: string): boolean => PAGES_ALONE.test(cypher);

export function mayReadType(cypher: string): (type: string) => boolean {
  const words = new Set(cypher.toUpperCase().match(/\w+/g));
  return ANY_TYPE.test(cypher) ? () => true : (type) => words.has(type);
}
