import { factId } from '../../dist/src/core/identity.js';
import { timeValue } from '../../dist/src/core/time.js';
import { range } from '../../dist/src/core/lists.js';
import { Random } from '../../dist/src/core/random.js';

/** On average: a page has 10 to 20. */
export const FACTS_A_PAGE = 15;
/** The mean of 1,000 real pages. */
const SENTENCES_A_PAGE = 136;
const THINGS = 1_000_000;
const PROPERTIES = ['P39', 'P69', 'P108', 'P19', 'P463'];
const STANDINGS = ['known', 'missing', 'missing', 'adds-qualifiers', 'conflicts'];

const below = (random, bound) => Math.floor(bound * random.next());
const zipf = (random, bound) => Math.floor(bound ** random.next());
const thing = (number) => ({ type: 'entity', id: `Q${number}`, label: `Thing ${number}` });
const year = (year) => timeValue({ year, month: 0, day: 0 }, 9);

/** Words follow Zipf's law, so that the text compresses about as prose does. */
function inventSentences(count) {
  const random = new Random(0);
  const letter = () => random.pick([...'eeeettaaooiinnsshrrdlcumwfgypbvk']);
  const words = range(30_000).map((rank) =>
    range(2 + below(random, Math.log2(rank + 2)))
      .map(letter)
      .join(''),
  );
  const phrase = (length) =>
    range(length)
      .map(() => words[zipf(random, words.length)])
      .join(' ');
  return range(count).map((i) => ({
    text: `${phrase(12 + below(random, 30))}.`,
    section: words[100 + (i >> 4)],
    paragraph: (i >> 2) % 50,
    links: range(below(random, 3)).map((n) => ({ start: 20 * n, end: 20 * n + 12, title: phrase(2) })),
    bold: [],
  }));
}

const SENTENCES = inventSentences(20_000);

function inventedProse(random, length) {
  const first = below(random, SENTENCES.length - length);
  return { v: 1, format: 'wikitext', sentences: SENTENCES.slice(first, first + length) };
}

/** Values follow Zipf's law, and a fifth are dates. A third of the facts have two dates, and a tenth name an entity. */
function inventedFact(random, subject, { sentences: prose }) {
  const start = 1800 + below(random, 200);
  const day = { year: start, month: 1 + below(random, 12), day: 1 + below(random, 28) };
  const [property, value] = random.chance(0.2)
    ? ['P569', timeValue(day, 11)]
    : [random.pick(PROPERTIES), thing(zipf(random, THINGS))];
  const qualifiers = Object.entries({
    ...(random.chance(0.1) && { P512: thing(zipf(random, THINGS)) }),
    ...(random.chance(1 / 3) && { P580: year(start), P582: year(start + 4) }),
  }).map(([property, value]) => ({ property, value, propertyLabel: property }));
  const roles = ['subject', 'value', ...qualifiers.map(({ property }) => property)];
  const evidence = range(random.chance(0.1) ? 2 : 1).map((i) => ({
    sentences: range(random.chance(0.3) ? 2 : 1).map(() => `${random.pick(prose).text} ${i}`),
    marks: roles.map((role, n) => ({ sentence: 0, start: 12 * n, end: 12 * n + 9, role })),
    confidence: (500 + below(random, 500)) / 1000,
  }));
  return {
    id: factId(subject.id, property, value, qualifiers),
    subject,
    property,
    propertyLabel: property,
    value,
    qualifiers,
    wikidata: random.pick(STANDINGS),
    violations: [],
    evidence,
  };
}

const person = (number) => ({ id: `Q${THINGS + number}`, label: `Person ${number}` });
const distinct = (facts) => [...new Map(facts.map((fact) => [fact.id, fact])).values()];

function pageWrite(number, revision, prose, facts) {
  const timestamp = new Date(Date.UTC(2024, 0, 1, 0, revision)).toISOString();
  const url = `https://wiki.example/w/index.php?curid=${number}&oldid=${revision}`;
  return {
    page: { source: 'bench', pageId: String(number), title: person(number).label, url },
    version: { timestamp, revisionId: String(revision), kind: 'edit', epoch: 1 },
    prose,
    facts: distinct(facts),
  };
}

/** The write of a new page. */
export function inventedPage(number) {
  const random = new Random(number);
  const prose = inventedProse(random, SENTENCES_A_PAGE);
  const facts = range(10 + below(random, 11)).map(() => inventedFact(random, person(number), prose));
  return pageWrite(number, 1, prose, facts);
}

/** Endless edits of a page of 700 sentences and 100 facts. Each changes a sentence, and every other one a fact too. */
export function* inventedEdits(number) {
  const random = new Random(number);
  let prose = inventedProse(random, 700);
  let facts = range(100).map(() => inventedFact(random, person(number), prose));
  for (let revision = 1; ; revision++) {
    // Each reading of a page makes its facts anew.
    yield pageWrite(number, revision, prose, JSON.parse(JSON.stringify(facts)));
    prose = { ...prose, sentences: prose.sentences.with(below(random, 700), random.pick(SENTENCES)) };
    if (random.chance(0.5)) {
      const [index, other] = [below(random, facts.length), inventedFact(random, person(number), prose)];
      facts = facts.with(index, random.chance(0.5) ? other : { ...facts[index], evidence: other.evidence });
    }
  }
}
