import type { Mention, RelationExtractor } from 'factstream';

/** Adds a relation that the model does not know to those that it found. */
export const suppliers: RelationExtractor = ({ prose, mentions, candidates }) => {
  const supplies = (a: Mention, b: Mention): boolean =>
    a.sentence === b.sentence && prose.sentences[a.sentence]?.text.slice(a.end, b.start) === ' supplies ';
  const found = mentions.flatMap((subject) =>
    mentions
      .filter((value) => supplies(subject, value))
      .map((value) => ({ subject, property: 'supplies', value, logit: 4 })),
  );
  return [...candidates, ...found];
};
