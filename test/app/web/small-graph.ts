import type { PageFact } from '../../../schemas/fact.js';
import type { Value } from '../../../schemas/value.js';
import { range } from '../../../src/core/lists.js';
import type { PageWrite } from '../../../src/core/ports/graph.js';
import { shownValue } from '../../../src/graph/browse/shown-facts.js';
import { entity, fact, write, year } from '../../connectors/graph/writes.js';

export const MARKUP = '<img src=x onerror=alert(1)>';
export const LONG_NAME = 'The Royal Institute for the Study of Tides, Currents and Coastal Weather';

const LABELS = {
  P17: 'country',
  P19: 'place of birth',
  P39: 'position held',
  P69: 'educated at',
  P108: 'employer',
  P512: 'academic degree',
  P569: 'date of birth',
  P580: 'start time',
  P582: 'end time',
  P1365: 'replaces',
};

const [runa, ivo, edda, aldo] = ['Runa Holm', 'Ivo Brandt', 'Edda Lind', 'Aldo Venn'].map((name, i) =>
  entity(`Q${1 + i}`, name),
);
const [lunsby, istrel, velmark] = [
  entity('Q10', 'Lunsby'),
  entity('Q11', 'Istrel'),
  entity('Q12', 'Velmark'),
];
const [mayor, college, institute] = [
  entity('Q20', 'Mayor of Lunsby'),
  entity('Q21', 'Dale College'),
  entity('Q22', LONG_NAME),
];

interface More extends Partial<PageFact> {
  with?: Record<string, Value>;
  confidence?: number;
}

/** A fact whose arguments are marked wherever the sentence has their labels. */
function stated(subject, property: string, value: Value, text: string, more: More = {}): PageFact {
  const { with: qualifiers = {}, confidence = 0.7, ...rest } = more;
  const marks = Object.entries({ subject, value, ...qualifiers }).flatMap(([role, one]) => {
    const { label } = shownValue(one);
    const start = text.indexOf(label);
    return start < 0 ? [] : [{ sentence: 0, start, end: start + label.length, role }];
  });
  const evidence = [{ sentences: [text], confidence, marks: marks.sort((a, b) => a.start - b.start) }];
  const made = fact(value, { subject, property, qualifiers, evidence });
  const named = made.qualifiers.map((one) => ({ ...one, propertyLabel: LABELS[one.property] }));
  return { ...made, propertyLabel: LABELS[property], qualifiers: named, ...rest };
}

/** Those that wait for review have falling confidences, in this order. */
export const FACTS = {
  born: stated(runa, 'P19', lunsby, 'Runa Holm was born in Lunsby.', {
    confidence: 0.99,
    wikidata: 'conflicts',
  }),
  studied: stated(runa, 'P69', college, 'Runa Holm left Dale College in 1903 with a doctorate.', {
    with: { P512: entity('Q23', 'doctorate'), P582: year(1903) },
    confidence: 0.98,
    wikidata: 'adds-qualifiers',
  }),
  served: stated(runa, 'P39', mayor, 'Runa Holm followed Aldo Venn as Mayor of Lunsby from 1910 to 1918.', {
    with: { P580: year(1910), P582: year(1918), P1365: aldo! },
    confidence: 0.97,
  }),
  works: stated(runa, 'P108', institute, `Runa Holm joined ${LONG_NAME} in 1920.`, {
    with: { P580: year(1920) },
    confidence: 0.96,
  }),
  bare: stated(ivo, 'P39', mayor, 'Ivo Brandt was Mayor of Lunsby.', { confidence: 0.95 }),
  dated: stated(ivo, 'P39', mayor, 'Ivo Brandt became Mayor of Lunsby in 1918.', {
    with: { P580: year(1918) },
    confidence: 0.94,
  }),
  pupil: stated(edda, 'P69', college, 'Edda Lind went to Dale College.', { confidence: 0.93 }),
  birthday: stated(runa, 'P569', year(1880), 'Runa Holm was born in 1880.', { wikidata: 'known' }),
  country: stated(lunsby, 'P17', velmark, 'Lunsby lies in Velmark.', { wikidata: 'known' }),
  misread: stated(
    entity('Q5', 'Sten Orm'),
    'P19',
    istrel,
    'Sten Orm was born in Brackwater, and died in Istrel in 1950.',
    {
      wikidata: 'known',
    },
  ),
  vandalised: stated(runa, 'P19', istrel, 'Runa Holm was born in Istrel.'),
};

export const VILLAGES = 60;
export const REPEATS = 14;

function page(id: string, title: string, revision: number, facts: PageFact[], url?: string): PageWrite {
  const made = write(id, revision, facts, { epoch: 0 });
  return { ...made, page: { ...made.page, title, url: url ?? `https://wiki.example/wiki/${id}` } };
}

/** A graph with one of each thing that the page shows, and lists that are longer than a page. */
export function smallGraph(): PageWrite[] {
  const { born, studied, served, works, birthday, bare, dated, pupil, country, vandalised, misread } = FACTS;
  const own = [born, studied, served, works, birthday];
  const villages = range(VILLAGES).map((i) =>
    stated(entity(`Q${100 + i}`, `Village ${10 + i}`), 'P17', velmark, `Village ${10 + i} is in Velmark.`, {
      confidence: 0.6,
    }),
  );
  const married = stated(
    entity('local:mrs-holm', 'Mrs Holm'),
    'P108',
    entity('Q24', 'Istrel Ferries'),
    'Mrs Holm runs Istrel Ferries.',
    { wikidata: 'known' },
  );
  const hostile = stated(entity('local:x', MARKUP), 'P19', lunsby, `${MARKUP} was born in <b>Lunsby</b>.`, {
    wikidata: 'known',
  });
  return [
    page('runa', 'Runa Holm', 101, [...own, vandalised]),
    page('runa', 'Runa Holm', 102, own),
    page('ivo', 'Ivo Brandt', 103, [bare, dated, pupil]),
    page('sten', 'Sten Orm', 106, [misread]),
    page('ferries', 'Istrel Ferries', 107, [married]),
    page('villages', 'Villages', 104, villages),
    page('hostile', MARKUP, 105, [hostile], 'javascript:alert(1)'),
    ...range(REPEATS).map((i) => page(`atlas-${i}`, `Atlas ${i}`, 110 + i, [country])),
  ];
}

const snak = (property: string, type: string, value: object) => ({
  snaktype: 'value',
  property,
  datavalue: { type, value },
});
const itemSnak = (property: string, id: string) =>
  snak(property, 'wikibase-entityid', { 'entity-type': 'item', id });
const item = (id: string, value: string, claims = {}) => ({
  id,
  type: id.startsWith('P') ? 'property' : 'item',
  labels: { en: { language: 'en', value } },
  claims,
});
const ended = snak('P582', 'time', {
  ...year(1903),
  calendarmodel: 'http://www.wikidata.org/entity/Q1985727',
});

/** A Wikidata dump that has another birthplace for Runa Holm, and lacks her degree. */
export const DUMP = [
  item('Q1', 'Runa Holm', {
    P19: [{ rank: 'normal', mainsnak: itemSnak('P19', 'Q13') }],
    P69: [{ rank: 'normal', mainsnak: itemSnak('P69', 'Q21'), qualifiers: { P582: [ended] } }],
  }),
  { ...item('Q5', 'Sten Orm'), sitelinks: { enwiki: { site: 'enwiki', title: 'Sten Orm' } } },
  item('Q13', 'Brackwater'),
  item('Q21', 'Dale College'),
  item('P19', 'place of birth'),
  item('P26', 'spouse'),
  item('P69', 'educated at'),
]
  .map((one) => JSON.stringify(one))
  .join('\n');
