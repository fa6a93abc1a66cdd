import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { PageCandidates } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import { at } from '../../src/lists.js';
import { byIdentity, forgettable } from '../../src/memo.js';
import type { Reading } from '../../src/model/reading.js';
import type { Reader } from '../../src/ports/tensors.js';

/** A long article's own view has 300 kB, and each of its hundred others a few. */
const REMEMBERED_BYTES = 8_000_000;

/** Takes each view as JSON, which also passes between processes faster than objects do. */
type Read = (model: ModelFiles, views: Uint8Array[]) => Promise<Reading[][]>;

type Readings = LRUCache<number, { json: Buffer; readings: Promise<Reading[]> }>;

/** A checksum and a comparison cost a tenth of a digest that could stand alone. */
const serialized = byIdentity((page: PageCandidates) => {
  const json = Buffer.from(JSON.stringify(page));
  return { json, checksum: crc32(json) };
});

/** Reads only the views that the same model has not read lately, and is not reading now. */
export function rememberingReadings(read: Read): Reader['read'] {
  const knownTo = byIdentity<ModelFiles, Readings>(() =>
    forgettable(
      new LRUCache({
        maxSize: REMEMBERED_BYTES,
        sizeCalculation: ({ json }) => json.length,
      }),
    ),
  );
  return (model: ModelFiles, pages: readonly PageCandidates[]) => {
    const known = knownTo(model);
    const recall = (page: PageCandidates): Promise<Reading[]> | undefined => {
      if (!page.candidates.length) return Promise.resolve([]);
      const { json, checksum } = serialized(page);
      const held = known.get(checksum);
      return held?.json.equals(json) ? held.readings : undefined;
    };
    const views = pages.map((page) => ({ page, readings: recall(page) }));
    const unread = views.filter(({ readings }) => !readings);
    if (unread.length) {
      const answer = read(
        model,
        unread.map(({ page }) => serialized(page).json),
      );
      answer.catch(() => known.clear());
      unread.forEach((view, i) => {
        const { json, checksum } = serialized(view.page);
        view.readings = answer.then((all) => at(all, i));
        known.set(checksum, { json, readings: view.readings });
      });
    }
    return Promise.all(views.map(({ readings }) => readings!));
  };
}
