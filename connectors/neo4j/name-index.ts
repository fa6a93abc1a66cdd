import type { Statements } from '../cypher/store.js';

/** The text index answers the first condition. */
const WITH_WORDS = `MATCH (e:Entity) WHERE e.words CONTAINS $rarest AND all(word IN $others WHERE e.words CONTAINS word)
  RETURN e.id AS id ORDER BY size(e.label), id LIMIT $limit`;

export async function entitiesWith(tx: Statements, words: string[], limit: number): Promise<string[]> {
  const [rarest, ...others] = words.map((word) =>
    word.endsWith('*') ? ` ${word.slice(0, -1)}` : ` ${word} `,
  );
  return (await tx.run<{ id: string }>(WITH_WORDS, { rarest, others, limit })).map(({ id }) => id);
}
