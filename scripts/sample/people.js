import { GIVEN_NAMES, OCCUPATIONS, SURNAMES } from './world.js';

/** One person in this many has an item that says nothing but "human", so that all their facts are new. */
const UNDESCRIBED_EVERY = 8;

/** Takes over an office from its last holder where the years allow it. */
function takeOffice(person, earliest, lastTerms, world, random) {
  const vacant = random
    .shuffled(world.offices)
    .filter((office) => (lastTerms.get(office)?.end ?? 0) <= earliest + 20);
  const office = vacant.find((candidate) => lastTerms.get(candidate)?.end >= earliest) ?? vacant[0];
  if (!office) return undefined;
  const last = lastTerms.get(office);
  const start = Math.max(earliest + random.between(0, 1), last?.end ?? 0);
  const end = start + random.between(2, 9);
  lastTerms.set(office, { holder: person, end });
  return {
    office,
    start,
    end,
    predecessor: last?.end === start && random.chance(0.7) ? last.holder : undefined,
  };
}

/** One invented life for each surname, in order of birth. */
export function createPeople(world, random) {
  const lastTerms = new Map();
  return random.shuffled(SURNAMES).map((surname, index) => {
    const pronoun = random.pick(['she', 'he']);
    const year = 1840 + Math.floor(index * 0.7) + random.between(0, 3);
    const graduated = year + random.between(21, 27);
    const person = world.add('person', `${random.pick(GIVEN_NAMES[pronoun])} ${surname}`, {
      surname,
      pronoun,
      occupation: random.pick(OCCUPATIONS),
      described: index % UNDESCRIBED_EVERY !== UNDESCRIBED_EVERY - 1,
      born: { year, month: random.between(1, 12), day: random.between(1, 28) },
      died: { year: year + random.between(72, 90), month: random.between(1, 12), day: random.between(1, 28) },
      birthplace: random.pick(world.towns),
      education: { school: random.pick(world.schools), degree: random.pick(world.degrees), end: graduated },
    });
    if (random.chance(0.7))
      person.job = { employer: random.pick(world.employers), start: graduated + random.between(1, 5) };
    if (!person.job || random.chance(0.55))
      person.term = takeOffice(person, graduated + 10, lastTerms, world, random);
    return person;
  });
}
