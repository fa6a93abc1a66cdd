import { ok } from 'node:assert/strict';
import type { RevisionInput } from '../../schemas/revision.js';
import { link, writeArticle } from './article.js';
import type { Dice } from './dice.js';
import type { Person } from './people.js';
import { TOWNS } from './world.js';

const FIRST_EDIT = Date.UTC(2024, 0, 1, 9);
const MS_APART = 37 * 60_000;

/** Every page's creation; then three ordinary edits, a deletion, and a vandal's edit with its revert. */
export function writeHistory(people: Person[], dice: Dice): RevisionInput[] {
  const revisions: RevisionInput[] = [];
  const latest = ({ label }: Person): RevisionInput | undefined =>
    revisions.findLast(({ title }) => title === label);
  const textOf = (person: Person): string => latest(person)?.text ?? '';
  function record(person: Person, fields: Partial<RevisionInput>): void {
    const timestamp = new Date(FIRST_EDIT + revisions.length * MS_APART).toISOString().replace('.000', '');
    const page = { source: 'samplewiki', pageId: people.indexOf(person) + 1, title: person.label };
    revisions.push({ ...page, revisionId: 1001 + revisions.length, timestamp, ...fields });
  }
  const edit = (person: Person, old: string | RegExp, text: string): void =>
    record(person, { text: textOf(person).replace(old, text) });

  for (const person of dice.shuffled(people)) record(person, { text: writeArticle(person, people, dice) });

  const birth = ({ birthplace }: Person): string => `was born in ${link(birthplace)}`;
  const undescribed = people.filter((person) => !person.described);
  const hired = undescribed.find((person) => !person.job);
  const [victim, deleted] = undescribed.filter(
    (person) => person !== hired && textOf(person).includes(birth(person)),
  );
  const [retitled, expanded] = people.filter((person) => person.described);
  ok(hired && victim && deleted && retitled && expanded);

  edit(
    hired,
    '== Career ==\n',
    `$&${hired.surname} joined [[Tollan Glassworks]] in ${hired.education.end + 2}. `,
  );
  edit(expanded, /(?=\n\n(?:== References|\[\[Category))/, ' A full biography has yet to be written.');
  edit(retitled, '== Early life ==', '== Early life and education ==');
  // As in MediaWiki, a deletion reuses the id of the revision that it removes.
  record(deleted, { kind: 'delete', revisionId: latest(deleted)?.revisionId });

  const text = textOf(victim);
  edit(victim, birth(victim), `was born in ${link(TOWNS.find(({ label }) => !text.includes(label)))}`);
  record(victim, { text });
  return revisions;
}
