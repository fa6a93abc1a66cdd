import { CLASSES } from './world.js';

const GREGORIAN = 'http://www.wikidata.org/entity/Q1985727';

const PROPERTIES = [
  ['P19', 'place of birth', 'wikibase-item'],
  ['P31', 'instance of', 'wikibase-item'],
  ['P39', 'position held', 'wikibase-item'],
  ['P69', 'educated at', 'wikibase-item'],
  ['P108', 'employer', 'wikibase-item'],
  ['P512', 'academic degree', 'wikibase-item'],
  ['P569', 'date of birth', 'time'],
  ['P580', 'start time', 'time'],
  ['P582', 'end time', 'time'],
  ['P1365', 'replaces', 'wikibase-item'],
];

const pad = (part) => String(part).padStart(2, '0');
const item = ({ id }) => ({ type: 'wikibase-entityid', value: { 'entity-type': 'item', id } });
const time = ({ year, month = 0, day = 0 }) => ({
  type: 'time',
  value: {
    time: `+${year}-${pad(month)}-${pad(day)}T00:00:00Z`,
    precision: day ? 11 : 9,
    calendarmodel: GREGORIAN,
  },
});
const snak = (property, datavalue) => ({ snaktype: 'value', property, datavalue });
const labels = (value) => ({ en: { language: 'en', value } });

function claim(property, datavalue, qualifiers = {}) {
  const snaks = Object.entries(qualifiers).map(([qualifier, value]) => [qualifier, [snak(qualifier, value)]]);
  const qualified = snaks.length > 0 && { qualifiers: Object.fromEntries(snaks) };
  return { [property]: [{ mainsnak: snak(property, datavalue), rank: 'normal', ...qualified }] };
}

function lifeClaims({ born, birthplace, education, job, term }) {
  return {
    ...claim('P569', time(born)),
    ...claim('P19', item(birthplace)),
    ...claim('P69', item(education.school), {
      P512: item(education.degree),
      P582: time({ year: education.end }),
    }),
    ...(job && claim('P108', item(job.employer), { P580: time({ year: job.start }) })),
    ...(term &&
      claim('P39', item(term.office), {
        P580: time({ year: term.start }),
        P582: time({ year: term.end }),
        ...(term.predecessor && { P1365: item(term.predecessor) }),
      })),
  };
}

/** The world as entities in the form of Wikidata's JSON dump. */
export function dumpEntities(world) {
  return [
    ...PROPERTIES.map(([id, label, datatype]) => ({ type: 'property', id, datatype, labels: labels(label) })),
    ...Object.values(CLASSES).map(({ id, label }) => ({ type: 'item', id, labels: labels(label) })),
    ...world.items.map((entry) => ({
      type: 'item',
      id: entry.id,
      labels: labels(entry.kind === 'degree' ? entry.label.toLowerCase() : entry.label),
      claims: { ...claim('P31', item(CLASSES[entry.kind])), ...(entry.described && lifeClaims(entry)) },
      sitelinks: { enwiki: { site: 'enwiki', title: entry.label } },
    })),
  ];
}
