import { BIRTH, DISTRACTORS, EDUCATION, JOB, LEAD, NOISE, SUCCESSION, TERM, UNRELATED } from './phrasings.js';

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const PRONOUNS = {
  she: { they: 'she', them: 'her', their: 'her' },
  he: { they: 'he', them: 'him', their: 'his' },
};

export const link = ({ label }) => `[[${label}]]`;
const withArticle = (item) =>
  (/University|Institute|Company|Railway|Courier|Bank|Line|School/.test(item.label) ? 'the ' : '') +
  link(item);
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

/** What each `<slot>` of a phrasing stands for in this person's article. */
function slots(person, world, random) {
  const { born, died, birthplace, education, job, term } = person;
  const { they, them, their } = PRONOUNS[person.pronoun];
  const dayFirst = random.chance(0.6);
  const date = ({ year, month, day }) =>
    dayFirst ? `${day} ${MONTHS[month - 1]} ${year}` : `${MONTHS[month - 1]} ${day}, ${year}`;
  const birthTemplate = `{{birth date|${born.year}|${born.month}|${born.day}|${dayFirst ? 'df' : 'mf'}=y}}`;
  const people = world.items.filter((item) => item.born && Math.abs(item.born.year - born.year) < 20);
  return {
    name: () => person.label,
    occupation: () => person.occupation,
    they: () => (random.chance(0.3) ? person.surname : they),
    them: () => them,
    their: () => their,
    born: () => (random.chance(0.2) ? birthTemplate : date(born)),
    died: () => date(died),
    birthplace: () => link(birthplace),
    school: () => withArticle(education.school),
    degree: () => `[[${education.degree.label.toLowerCase()}]]`,
    graduated: () => education.end,
    employer: () => withArticle(job.employer),
    hired: () => job.start,
    office: () => link(term.office),
    start: () => term.start,
    end: () => term.end,
    predecessor: () => link(term.predecessor),
    otherTown: () => link(random.pickOther(world.towns, birthplace)),
    otherSchool: () => withArticle(random.pickOther(world.schools, education.school)),
    otherOffice: () => link(random.pickOther(world.offices, term?.office)),
    otherEmployer: () => withArticle(random.pickOther(world.employers, job?.employer)),
    otherPerson: () => link(random.pickOther(people, person)),
    otherYear: () => born.year + random.between(35, 68),
  };
}

/** Chooses the phrasings of each section: 8 to 12 in all. */
function outline({ job, term }, random) {
  const unrelated = random.shuffled(UNRELATED);
  const tell = ({ whole, bare, later }, apart) =>
    random.chance(apart) ? [random.pick(bare), unrelated.pop(), random.pick(later)] : [random.pick(whole)];
  const datedLead = random.chance(0.7);
  const sections = {
    '': [random.pick(datedLead ? LEAD.dated : LEAD.undated)],
    'Early life': [random.pick(datedLead ? BIRTH.undated : BIRTH.dated), ...tell(EDUCATION, 0.5)],
    Career: [
      ...(job ? tell(JOB, 0.25) : []),
      ...(term ? tell(term.predecessor ? SUCCESSION : TERM, 0.4) : []),
    ],
    'Later years': [],
  };
  const length = () => Object.values(sections).flat().length;
  const target = Math.max(random.between(8, 11), length() + 1);
  if (length() + 1 < target && random.chance(0.5))
    sections['Early life'].splice(1, 0, random.pick(DISTRACTORS.early));
  const extras = random.shuffled([
    ...random
      .shuffled(NOISE)
      .slice(0, 3)
      .map((phrasing) => (random.chance(0.35) ? phrasing : aboutElsewhere(phrasing))),
    ...random.shuffled(DISTRACTORS.late).slice(0, 3),
  ]);
  sections['Later years'] = extras.slice(0, target - length());
  return Object.entries(sections).filter(([, phrasings]) => phrasings.length > 0);
}

/** As in a real wiki, the same words are mostly said of other towns and schools. */
function aboutElsewhere(phrasing) {
  return phrasing.replace('<birthplace>', '<otherTown>').replace('<school>', '<otherSchool>');
}

function reference(random) {
  return random.pick([
    `<ref>''Lives of Velmark'', p. ${random.between(10, 400)}.</ref>`,
    `<ref>{{cite book|title=The Velmark Register|year=${random.between(1990, 2005)}}}</ref>`,
    '{{citation needed|date=May 2020}}',
  ]);
}

/** A short biography in wikitext. */
export function writeArticle(person, world, random) {
  const values = slots(person, world, random);
  const fill = (phrasing) =>
    phrasing.replace(/<(\w)(\w+)>/g, (_, initial, rest) => {
      const value = String(values[initial.toLowerCase() + rest]());
      return initial === initial.toLowerCase() ? value : capitalized(value);
    });
  const sections = outline(person, random).map(([heading, phrasings]) => {
    const sentences = phrasings.map(
      (phrasing) => fill(phrasing) + (random.chance(0.08) ? reference(random) : ''),
    );
    return (heading && `== ${heading} ==\n`) + sentences.join(' ');
  });
  const references = sections.some((section) => section.includes('<ref>'))
    ? ['== References ==\n{{reflist}}']
    : [];
  return [...sections, ...references, '[[Category:Invented people]]'].join('\n\n');
}
