import { writeFile } from 'node:fs/promises';
import { readLines } from '../../../connectors/files/lines.js';
import type { RevisionInput } from '../../../schemas/revision.js';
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

export async function* firstRevisions(path: string): AsyncGenerator<RevisionInput> {
  const seen = new Set();
  for await (const revision of objectsOf(path))
    if (seen.size < seen.add(revision.pageId).size) yield revision;
}

const titleOfCopy = (title: string | undefined, copy: number): string => `${title} (copy ${copy})`;

/** The revisions, and then copies of them as other pages about other subjects. */
export async function* copiedRevisions(path: string, times: number): AsyncGenerator<RevisionInput> {
  yield* objectsOf(path);
  for (let copy = 1; copy < times; copy++)
    for await (const { pageId, title, ...revision } of objectsOf(path))
      yield { ...revision, pageId: `${pageId}-${copy}`, title: titleOfCopy(title, copy), subject: undefined };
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
    for (let copy = 1; titles.has(title) && copy < times; copy++) {
      const sitelinks = { enwiki: { site: 'enwiki', title: titleOfCopy(title, copy) } };
      yield { ...entity, id: `Q${copy}${entity.id.slice(1).padStart(11, '0')}`, sitelinks };
    }
  }
}
