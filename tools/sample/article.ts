import { lowerFirst, upperFirst } from 'es-toolkit';
import type { Dice } from './dice.js';
import type { Person, SampleDay } from './people.js';
import { BIRTH, DISTRACTORS, EDUCATION, JOB, LEAD, NOISE, SUCCESSION, TERM, UNRELATED } from './phrasings.js';
import { EMPLOYERS, OFFICES, SCHOOLS, TOWNS, type SampleItem } from './world.js';

const PRONOUNS = {
  she: { they: 'she', them: 'her', their: 'her' },
  he: { they: 'he', them: 'him', their: 'his' },
};

export const link = (item?: SampleItem): string => `[[${item?.label}]]`;
const withArticle = (item?: SampleItem): string =>
  link(item).replace(/^(?=.*(University|Institute|Company|Railway|Courier|Bank|Line|School))/, 'the ');

/** What each `<slot>` of a phrasing stands for in this person's article. */
function slots(
  person: Person,
  people: Person[],
  dice: Dice,
): Record<string, () => string | number | undefined> {
  const { born, died, birthplace, education, job, term } = person;
  const { they, them, their } = PRONOUNS[person.pronoun];
  const dayFirst = dice.chance(0.6);
  const format = new Intl.DateTimeFormat(dayFirst ? 'en-GB' : 'en-US', {
    dateStyle: 'long',
    timeZone: 'UTC',
  });
  const date = ({ year, month, day }: SampleDay): string => format.format(Date.UTC(year, month - 1, day));
  const birthTemplate = `{{birth date|${born.year}|${born.month}|${born.day}|${dayFirst ? 'df' : 'mf'}=y}}`;
  const peers = people.filter((other) => Math.abs(other.born.year - born.year) < 20);
  return {
    name: () => person.label,
    occupation: () => person.occupation,
    they: () => (dice.chance(0.3) ? person.surname : they),
    them: () => them,
    their: () => their,
    born: () => (dice.chance(0.2) ? birthTemplate : date(born)),
    died: () => date(died),
    birthplace: () => link(birthplace),
    school: () => withArticle(education.school),
    degree: () => `[[${education.degree.label.toLowerCase()}]]`,
    graduated: () => education.end,
    employer: () => withArticle(job?.employer),
    hired: () => job?.start,
    office: () => link(term?.office),
    start: () => term?.start,
    end: () => term?.end,
    predecessor: () => link(term?.predecessor),
    otherTown: () => link(dice.pick(TOWNS, birthplace)),
    otherSchool: () => withArticle(dice.pick(SCHOOLS, education.school)),
    otherOffice: () => link(dice.pick(OFFICES, term?.office)),
    otherEmployer: () => withArticle(dice.pick(EMPLOYERS, job?.employer)),
    otherPerson: () => link(dice.pick(peers, person)),
    otherYear: () => born.year + dice.between(35, 68),
  };
}

/** Chooses the phrasings of each section: 8 to 12 in all. */
function outline({ job, term }: Person, dice: Dice): [heading: string, phrasings: string[]][] {
  const unrelated = dice.shuffled(UNRELATED);
  const tell = ({ whole, bare, later }: typeof JOB, apart: number): string[] =>
    dice.chance(apart) ? [dice.pick(bare), ...unrelated.splice(-1), dice.pick(later)] : [dice.pick(whole)];
  const datedLead = dice.chance(0.7);
  const sections = {
    '': [dice.pick(datedLead ? LEAD.dated : LEAD.undated)],
    'Early life': [dice.pick(datedLead ? BIRTH.undated : BIRTH.dated), ...tell(EDUCATION, 0.5)],
    Career: [
      ...(job ? tell(JOB, 0.25) : []),
      ...(term ? tell(term.predecessor ? SUCCESSION : TERM, 0.4) : []),
    ],
    'Later years': [] as string[],
  };
  const length = (): number => Object.values(sections).flat().length;
  const target = Math.max(dice.between(8, 11), length() + 1);
  if (length() + 1 < target && dice.chance(0.5))
    sections['Early life'].splice(1, 0, dice.pick(DISTRACTORS.early));
  const extras = dice.shuffled([
    ...dice
      .shuffled(NOISE)
      .slice(0, 3)
      .map((phrasing) => (dice.chance(0.35) ? phrasing : aboutElsewhere(phrasing))),
    ...dice.shuffled(DISTRACTORS.late).slice(0, 3),
  ]);
  sections['Later years'] = extras.slice(0, target - length());
  return Object.entries(sections).filter(([, phrasings]) => phrasings.length > 0);
}

/** As in a real wiki, the same words are mostly said of other towns and schools. */
function aboutElsewhere(phrasing: string): string {
  return phrasing.replace('<birthplace>', '<otherTown>').replace('<school>', '<otherSchool>');
}

function reference(dice: Dice): string {
  return dice.pick([
    `<ref>''Lives of Velmark'', p. ${dice.between(10, 400)}.</ref>`,
    `<ref>{{cite book|title=The Velmark Register|year=${dice.between(1990, 2005)}}}</ref>`,
    '{{citation needed|date=May 2020}}',
  ]);
}

/** A short biography in wikitext. */
export function writeArticle(person: Person, people: Person[], dice: Dice): string {
  const values = slots(person, people, dice);
  const fill = (phrasing: string): string =>
    phrasing.replace(/<(\w+)>/g, (_, slot: string) => {
      const value = String(values[lowerFirst(slot)]?.());
      return slot === lowerFirst(slot) ? value : upperFirst(value);
    });
  const sections = outline(person, dice).map(([heading, phrasings]) => {
    const sentences = phrasings.map(
      (phrasing) => fill(phrasing) + (dice.chance(0.08) ? reference(dice) : ''),
    );
    return (heading && `== ${heading} ==\n`) + sentences.join(' ');
  });
  const references = sections.some((section) => section.includes('<ref>'))
    ? ['== References ==\n{{reflist}}']
    : [];
  return [...sections, ...references, '[[Category:Invented people]]'].join('\n\n');
}
