import { factId } from '../../dist/src/facts/identity.js';
import { timeValue } from '../../dist/src/facts/time.js';
import { range } from '../../dist/src/lists.js';
import { Random } from '../../dist/src/model/random.js';

export const FACTS_A_PAGE = 20;
const THINGS = 50_000;
const PROPERTIES = ['P39', 'P69', 'P108', 'P19', 'P463'];

/** A page's write. Values follow Zipf's law, and a third of the facts have two dates. */
export function inventedPage(number) {
  const random = new Random(number);
  const subject = { id: `Q${1_000_000 + number}`, label: `Person ${number}` };
  const year = (year) => timeValue({ year, month: 0, day: 0 }, 9);
  const things = new Set();
  while (things.size < FACTS_A_PAGE) things.add(Math.floor(THINGS ** random.next()));
  const facts = [...things].map((thing, i) => {
    const [property, start] = [random.pick(PROPERTIES), 1800 + Math.floor(200 * random.next())];
    const value = { type: 'entity', id: `Q${thing}`, label: `Thing ${thing}` };
    const dates = i % 3 ? [] : Object.entries({ P580: year(start), P582: year(start + 4) });
    const qualifiers = dates.map(([property, value]) => ({ property, value, propertyLabel: property }));
    const text = `${subject.label} had much to do with ${value.label} from ${start}, as the papers of the time relate at some length.`;
    const evidence = [{ sentences: [text], confidence: Math.round(500 + 500 * random.next()) / 1000 }];
    const wikidata = random.pick(['known', 'missing', 'missing', 'adds-qualifiers', 'conflicts']);
    return {
      id: factId(subject.id, property, value, qualifiers),
      subject,
      property,
      propertyLabel: property,
      value,
      qualifiers,
      wikidata,
      violations: [],
      evidence,
    };
  });
  const texts = range(8).flatMap(() => facts.map(({ evidence }) => evidence[0].sentences[0]));
  return {
    page: { source: 'bench', pageId: String(number), title: subject.label },
    version: { timestamp: '2024-01-01T00:00:00.000Z', revisionId: '1', kind: 'edit', epoch: 1 },
    prose: {
      v: 1,
      format: 'wikitext',
      sentences: texts.map((text) => ({ text, section: '', paragraph: 0, links: [], bold: [] })),
    },
    facts,
  };
}
