import { writeFile } from 'node:fs/promises';
import { readLines } from '../../../connectors/files/lines.js';
import type { RevisionInput } from '../../../schemas/revision.js';
import { range } from '../../../src/core/lists.js';
import type { EntityJson } from '../../stand-in/wikibase/entity-store.js';
import { jsonLines } from '../../workspace.js';

/** The objects of JSON lines, or of a dump's array with one a line. */
async function* objectsOf<T = RevisionInput>(path: string): AsyncGenerator<T> {
  for await (const { text } of readLines(path, Infinity))
    if (text.startsWith('{')) yield JSON.parse(text.replace(/,$/, '')) as T;
}

export async function writeLines(path: string, objects: AsyncIterable<object>): Promise<string> {
  async function* lines(): AsyncGenerator<string> {
    for await (const object of objects) yield jsonLines([object]);
  }
  await writeFile(path, lines());
  return path;
}

interface Selection {
  revisions: string;
  pages?: number;
}

/** Those of so many pages, which are spread evenly over the file. */
export async function* revisionsOf({
  revisions,
  pages = Infinity,
}: Selection): AsyncGenerator<RevisionInput> {
  const all = new Set();
  for await (const { pageId } of objectsOf(revisions)) all.add(pageId);
  const [ids, count] = [[...all], Math.min(pages, all.size)];
  const chosen = new Set(range(count).map((i) => ids[Math.floor((i * ids.length) / count)]));
  for await (const revision of objectsOf(revisions)) if (chosen.has(revision.pageId)) yield revision;
}

export async function* firstRevisions(selection: Selection): AsyncGenerator<RevisionInput> {
  const seen = new Set();
  for await (const revision of revisionsOf(selection))
    if (seen.size < seen.add(revision.pageId).size) yield revision;
}

const titleOfCopy = (title: string | undefined, copy: number): string => `${title} (copy ${copy})`;

/** Before a sentence's full stop, and after an item of a list. */
const ENDS = /(?<=[a-z]{3}|\]\]|\d{4})(?=\.(?:\s|<ref|$))|$(?<=^\*.+)/gm;

/** The revisions as other pages about other subjects. Each copy's sentences end in a letter of its own, so no cache knows them. */
export async function* copiedRevisions(path: string, times: number): AsyncGenerator<RevisionInput> {
  for (const copy of range(times))
    for await (const { pageId, title, text, ...revision } of objectsOf(path))
      yield {
        ...revision,
        pageId: `${pageId}-${copy}`,
        title: titleOfCopy(title, copy),
        subject: undefined,
        text: text?.replace(ENDS, ` (${(10 + copy).toString(36)})`),
      };
}

/** The dump, with an item for each copied page. */
export async function* copiedItems(
  dump: string,
  revisions: string,
  times: number,
): AsyncGenerator<EntityJson> {
  const titles = new Set();
  for await (const { title } of objectsOf(revisions)) titles.add(title);
  for await (const entity of objectsOf<EntityJson>(dump)) {
    yield entity;
    const title = entity.sitelinks?.enwiki?.title;
    for (let copy = 0; titles.has(title) && copy < times; copy++) {
      const sitelinks = { enwiki: { site: 'enwiki', title: titleOfCopy(title, copy) } };
      yield { ...entity, id: `Q${copy + 1}${entity.id.slice(1).padStart(11, '0')}`, sitelinks };
    }
  }
}
