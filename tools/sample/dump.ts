import { mapValues } from 'es-toolkit';
import type { Person, SampleDay } from './people.js';
import { CLASSES, INSTITUTIONS, type SampleItem } from './world.js';

const GREGORIAN = 'http://www.wikidata.org/entity/Q1985727';

const PROPERTIES: [id: string, label: string, datatype: string][] = [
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

const pad = (part: number): string => String(part).padStart(2, '0');
const item = ({ id }: { id: string }): object => ({
  type: 'wikibase-entityid',
  value: { 'entity-type': 'item', id },
});
const time = ({ year, month = 0, day = 0 }: Partial<SampleDay>): object => ({
  type: 'time',
  value: {
    time: `+${year}-${pad(month)}-${pad(day)}T00:00:00Z`,
    precision: day ? 11 : 9,
    calendarmodel: GREGORIAN,
  },
});
const snak = (property: string, datavalue: object): object => ({ snaktype: 'value', property, datavalue });
const labels = (value: string): object => ({ en: { language: 'en', value } });

function claim(property: string, datavalue: object, qualifiers?: Record<string, object>): object {
  const qualified = qualifiers && { qualifiers: mapValues(qualifiers, (value, id) => [snak(id, value)]) };
  return { [property]: [{ mainsnak: snak(property, datavalue), rank: 'normal', ...qualified }] };
}

function lifeClaims({ born, birthplace, education, job, term }: Person): object {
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

const entityOf = ({ id, kind, label }: SampleItem, claims?: object): object => ({
  type: 'item',
  id,
  labels: labels(kind === 'degree' ? label.toLowerCase() : label),
  claims: { ...claim('P31', item(CLASSES[kind])), ...claims },
  sitelinks: { enwiki: { site: 'enwiki', title: label } },
});

/** The world as entities in the form of Wikidata's JSON dump. */
export const dumpEntities = (people: Person[]): object[] => [
  ...PROPERTIES.map(([id, label, datatype]) => ({ type: 'property', id, datatype, labels: labels(label) })),
  ...Object.values(CLASSES).map(({ id, label }) => ({ type: 'item', id, labels: labels(label) })),
  ...INSTITUTIONS.map((institution) => entityOf(institution)),
  ...people.map((person) => entityOf(person, person.described ? lifeClaims(person) : {})),
];
