import type { PageFact } from '../../../schemas/fact.js';
import type { Value } from '../../../schemas/value.js';
import { at, range } from '../../../src/core/lists.js';
import type { PageWrite } from '../../../src/core/ports/graph.js';
import { Random } from '../../../src/core/random.js';
import { zipf } from '../draws.js';
import { inventedPages } from '../graph/invented-pages.js';

const GIVEN_NAMES = ['John', 'Mary', 'David', 'Anna', 'Paul', 'Sara', 'Peter', 'Ruth', 'Omar', 'Ines'];
const THINGS = ['University', 'College', 'County', 'Party', 'Company', 'River', 'School', 'Records'];
const SYLLABLES = [...'bdfghklmnprstv'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);

function inventedWord(random: Random): string {
  const word = range(3)
    .map(() => random.pick(SYLLABLES))
    .join('');
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Three in ten people are called John, and a third of the other things University. */
function nameOf(id: string, common: string[]): string {
  const random = new Random(Number(id.slice(1)));
  return `${at(common, zipf(random, common.length + 1) - 1)} ${inventedWord(random)}`;
}

const named = (value: Value): Value =>
  value.type === 'entity' ? { ...value, label: nameOf(value.id, THINGS) } : value;

function withNames(fact: PageFact): PageFact {
  return {
    ...fact,
    subject: { ...fact.subject, label: nameOf(fact.subject.id, GIVEN_NAMES) },
    value: named(fact.value),
    qualifiers: fact.qualifiers.map((qualifier) => ({ ...qualifier, value: named(qualifier.value) })),
  };
}

/** The invented pages, with names that share words as real ones do. */
export function* namedPages(): Generator<PageWrite, never> {
  for (const pages = inventedPages(); ;) {
    const page = pages.next().value;
    yield { ...page, facts: page.facts.map(withNames) };
  }
}

/** By their rank: the first is the value of one fact in 25. */
export const wellKnownThing = (rank: number): string => nameOf(`Q${rank}`, THINGS);
