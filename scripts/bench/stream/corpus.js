import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';

/** The objects of JSON lines, or of a dump's array with one a line. */
async function* objectsOf(path) {
  const file = createReadStream(path);
  for await (const line of createInterface(path.endsWith('.gz') ? file.pipe(createGunzip()) : file))
    if (line.startsWith('{')) yield JSON.parse(line.replace(/,$/, ''));
}

export const asLine = (object) => `${JSON.stringify(object)}\n`;

export async function writeLines(path, objects) {
  await pipeline(async function* () {
    for await (const object of objects) yield asLine(object);
  }, createWriteStream(path));
  return path;
}

export async function* firstRevisions(path) {
  const seen = new Set();
  for await (const revision of objectsOf(path))
    if (seen.size < seen.add(revision.pageId).size) yield revision;
}

const titleOfCopy = (title, copy) => `${title} (copy ${copy})`;

/** The revisions, and then copies of them as other pages about other subjects. */
export async function* copiedRevisions(path, times) {
  yield* objectsOf(path);
  for (let copy = 1; copy < times; copy++)
    for await (const { pageId, title, ...revision } of objectsOf(path))
      yield { ...revision, pageId: `${pageId}-${copy}`, title: titleOfCopy(title, copy), subject: undefined };
}

/** The dump, with an item for each copied page. */
export async function* copiedItems(dump, revisions, times) {
  const titles = new Set();
  for await (const { title } of objectsOf(revisions)) titles.add(title);
  for await (const entity of objectsOf(dump)) {
    yield entity;
    const title = entity.sitelinks?.enwiki?.title;
    for (let copy = 1; titles.has(title) && copy < times; copy++) {
      const sitelinks = { enwiki: { site: 'enwiki', title: titleOfCopy(title, copy) } };
      yield { ...entity, id: `Q${copy}${entity.id.slice(1).padStart(11, '0')}`, sitelinks };
    }
  }
}
