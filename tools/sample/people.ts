import type { Dice } from './dice.js';
import {
  DEGREES,
  EMPLOYERS,
  GIVEN_NAMES,
  INSTITUTIONS,
  itemId,
  OCCUPATIONS,
  OFFICES,
  SCHOOLS,
  SURNAMES,
  TOWNS,
  type SampleItem,
} from './world.js';

/** One person in this many has an item that says nothing but "human", so that all their facts are new. */
const UNDESCRIBED_EVERY = 8;

export type SampleDay = Record<'year' | 'month' | 'day', number>;

export interface Person extends SampleItem {
  surname: string;
  pronoun: 'she' | 'he';
  occupation: string;
  described: boolean;
  born: SampleDay;
  died: SampleDay;
  birthplace: SampleItem;
  education: { school: SampleItem; degree: SampleItem; end: number };
  job?: { employer: SampleItem; start: number };
  term?: { office: SampleItem; start: number; end: number; predecessor?: Person };
}

/** Takes over an office from its last holder where the years allow it. */
function takeOffice(earliest: number, holders: Map<SampleItem, Person>, dice: Dice): Person['term'] {
  const freeFrom = (office: SampleItem): number => holders.get(office)?.term?.end ?? 0;
  const vacant = dice.shuffled(OFFICES).filter((office) => freeFrom(office) <= earliest + 20);
  const office = vacant.find((candidate) => freeFrom(candidate) >= earliest) ?? vacant[0];
  if (!office) return undefined;
  const start = Math.max(earliest + dice.between(0, 1), freeFrom(office));
  const end = start + dice.between(2, 9);
  return {
    office,
    start,
    end,
    predecessor: freeFrom(office) === start && dice.chance(0.7) ? holders.get(office) : undefined,
  };
}

/** One invented life for each surname, in order of birth. */
export function createPeople(dice: Dice): Person[] {
  const holders = new Map<SampleItem, Person>();
  const dayIn = (year: number): SampleDay => ({ year, month: dice.between(1, 12), day: dice.between(1, 28) });
  return dice.shuffled(SURNAMES).map((surname, index) => {
    const pronoun = dice.pick(['she', 'he'] as const);
    const year = 1840 + Math.floor(index * 0.7) + dice.between(0, 3);
    const graduated = year + dice.between(21, 27);
    const person: Person = {
      id: itemId(INSTITUTIONS.length + index),
      kind: 'person',
      label: `${dice.pick(GIVEN_NAMES[pronoun])} ${surname}`,
      surname,
      pronoun,
      occupation: dice.pick(OCCUPATIONS),
      described: index % UNDESCRIBED_EVERY !== UNDESCRIBED_EVERY - 1,
      born: dayIn(year),
      died: dayIn(year + dice.between(72, 90)),
      birthplace: dice.pick(TOWNS),
      education: { school: dice.pick(SCHOOLS), degree: dice.pick(DEGREES), end: graduated },
    };
    if (dice.chance(0.7))
      person.job = { employer: dice.pick(EMPLOYERS), start: graduated + dice.between(1, 5) };
    if (!person.job || dice.chance(0.55)) person.term = takeOffice(graduated + 10, holders, dice);
    if (person.term) holders.set(person.term.office, person);
    return person;
  });
}
