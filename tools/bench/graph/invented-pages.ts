import { uniqBy } from 'es-toolkit';
import type { PageFact } from '../../../schemas/fact.js';
import type { Sentence } from '../../../schemas/prose.js';
import type { Value } from '../../../schemas/value.js';
import { factId } from '../../../src/core/identity.js';
import { at, range } from '../../../src/core/lists.js';
import type { PageWrite } from '../../../src/core/ports/graph.js';
import { Random } from '../../../src/core/random.js';
import { PRECISION, timeValue } from '../../../src/core/time.js';
import { below, zipf } from '../draws.js';

/** The mean of 1,000 real pages. */
const SENTENCES_A_PAGE = 136;
const THINGS = 1_000_000;
const PROPERTIES = ['P39', 'P69', 'P108', 'P19', 'P463'];
const AGREEMENTS = ['known', 'missing', 'missing', 'adds-qualifiers', 'conflicts'] as const;

const thing = (number: number): Value => ({ type: 'entity', id: `Q${number}`, label: `Thing ${number}` });
const year = (year: number): Value => timeValue({ year, month: 0, day: 0 }, PRECISION.year);

/** Words follow Zipf's law, so that the text compresses about as prose does. */
function inventSentences(count: number, random: Random): Sentence[] {
  const letter = (): string => random.pick([...'eeeettaaooiinnsshrrdlcumwfgypbvk']);
  const words = range(30_000).map((rank) =>
    Array.from({ length: 2 + below(random, Math.log2(rank + 2)) }, letter).join(''),
  );
  const phrase = (length: number): string =>
    Array.from({ length }, () => words[zipf(random, words.length)]).join(' ');
  return range(count).map((i) => ({
    text: `${phrase(12 + below(random, 30))}.`,
    section: at(words, 100 + (i >> 4)),
    paragraph: (i >> 2) % 50,
    links: range(below(random, 3)).map((n) => ({ start: 20 * n, end: 20 * n + 12, title: phrase(2) })),
    bold: [],
  }));
}

const SENTENCES = inventSentences(20_000, new Random(0));

function someSentences(random: Random, length: number): Sentence[] {
  const first = below(random, SENTENCES.length - length);
  return SENTENCES.slice(first, first + length);
}

/** Values follow Zipf's law, and a fifth are dates. A third of the facts have two dates, and a tenth name an entity. */
function inventedFact(random: Random, page: number, prose: Sentence[]): PageFact {
  const subject = { id: `Q${THINGS + page}`, label: `Person ${page}` };
  const day = { year: 1800 + below(random, 200), month: 1 + below(random, 12), day: 1 + below(random, 28) };
  const [property, value] = random.chance(0.2)
    ? ['P569', timeValue(day, PRECISION.day)]
    : [random.pick(PROPERTIES), thing(zipf(random, THINGS))];
  const qualifiers = Object.entries({
    ...(random.chance(0.1) && { P512: thing(zipf(random, THINGS)) }),
    ...(random.chance(1 / 3) && { P580: year(day.year), P582: year(day.year + 4) }),
  }).map(([property, value]) => ({ property, value, propertyLabel: property }));
  const roles = ['subject', 'value', ...qualifiers.map(({ property }) => property)];
  const evidence = range(random.chance(0.1) ? 2 : 1).map((i) => ({
    sentences: range(random.chance(0.3) ? 2 : 1).map(() => `${random.pick(prose).text} ${i}`),
    marks: roles.map((role, n) => ({ sentence: 0, start: 12 * n, end: 12 * n + 9, role })),
    confidence: (500 + below(random, 500)) / 1000,
  }));
  const [id, wikidata] = [factId(subject.id, property, value, qualifiers), random.pick(AGREEMENTS)];
  return {
    id,
    subject,
    property,
    propertyLabel: property,
    value,
    qualifiers,
    wikidata,
    violations: [],
    evidence,
  };
}

function pageWrite(page: number, revision: number, sentences: Sentence[], facts: PageFact[]): PageWrite {
  const timestamp = new Date(Date.UTC(2024, 0, 1, 0, revision)).toISOString();
  const url = `https://wiki.example/w/index.php?curid=${page}&oldid=${revision}`;
  return {
    page: { source: 'bench', pageId: String(page), title: `Person ${page}`, url },
    version: { timestamp, revisionId: String(revision), kind: 'edit', epoch: 1 },
    prose: { v: 1, format: 'wikitext', sentences },
    facts: uniqBy(facts, ({ id }) => id),
  };
}

/** Endless new pages, of 10 to 20 facts. */
export function* inventedPages(): Generator<PageWrite, never> {
  for (let page = 0; ; page++) {
    const random = new Random(page);
    const prose = someSentences(random, SENTENCES_A_PAGE);
    yield pageWrite(
      page,
      1,
      prose,
      range(10 + below(random, 11)).map(() => inventedFact(random, page, prose)),
    );
  }
}

/** Endless edits of a page of 700 sentences and 100 facts. Each changes a sentence, and every other one a fact too. */
export function* inventedEdits(): Generator<PageWrite, never> {
  const random = new Random(0);
  let prose = someSentences(random, 700);
  const facts = range(100).map(() => inventedFact(random, 0, prose));
  for (let revision = 1; ; revision++) {
    // A builder makes a page's facts anew for each revision.
    yield pageWrite(0, revision, prose, structuredClone(facts));
    prose = prose.with(below(random, prose.length), random.pick(SENTENCES));
    if (random.chance(0.5)) {
      const [index, other] = [below(random, facts.length), inventedFact(random, 0, prose)];
      facts[index] = random.chance(0.5) ? other : { ...at(facts, index), evidence: other.evidence };
    }
  }
}
