import { link, writeArticle } from './article.js';

const FIRST_EDIT = Date.UTC(2024, 0, 1, 9);
const MINUTES_APART = 37;

const appended = (text, sentence) => text.replace(/(?=\n\n(?:== References|\[\[Category))/, ` ${sentence}`);

/** Every page's creation; then three ordinary edits, a deletion, and a vandal's edit with its revert. */
export function writeHistory(people, world, random) {
  const revisions = [];
  const texts = new Map();
  const record = (person, fields) =>
    revisions.push({
      source: 'samplewiki',
      pageId: people.indexOf(person) + 1,
      title: person.label,
      revisionId: 1001 + revisions.length,
      timestamp: new Date(FIRST_EDIT + revisions.length * MINUTES_APART * 60_000)
        .toISOString()
        .replace('.000', ''),
      ...fields,
    });
  const edit = (person, change) => {
    texts.set(person, change(texts.get(person)));
    record(person, { text: texts.get(person) });
  };

  for (const person of random.shuffled(people)) edit(person, () => writeArticle(person, world, random));

  const undescribed = people.filter((person) => !person.described);
  const hired = undescribed.find((person) => !person.job);
  const [victim, deleted] = undescribed.filter(
    (person) => person !== hired && texts.get(person).includes(`was born in ${link(person.birthplace)}`),
  );
  const [retitled, expanded] = people.filter((person) => person.described);

  const year = hired.education.end + 2;
  edit(hired, (text) =>
    text.replace('== Career ==\n', `$&${hired.surname} joined [[Tollan Glassworks]] in ${year}. `),
  );
  edit(expanded, (text) => appended(text, 'A full biography has yet to be written.'));
  edit(retitled, (text) => text.replace('== Early life ==', '== Early life and education =='));

  // As in MediaWiki, a deletion reuses the id of the revision that it removes.
  record(deleted, {
    kind: 'delete',
    revisionId: revisions.findLast(({ title }) => title === deleted.label).revisionId,
  });

  const original = texts.get(victim);
  const wrongTown = world.towns.find((town) => !original.includes(town.label));
  edit(victim, (text) =>
    text.replace(`was born in ${link(victim.birthplace)}`, `was born in ${link(wrongTown)}`),
  );
  edit(victim, () => original);
  return revisions;
}
