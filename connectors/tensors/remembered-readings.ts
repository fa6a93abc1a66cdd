import { LRUCache } from 'lru-cache';
import type { PageCandidates } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import { digest } from '../../src/facts/identity.js';
import { at } from '../../src/lists.js';
import { byIdentity } from '../../src/memo.js';
import type { Reading } from '../../src/model/reading.js';
import type { Reader } from '../../src/ports/tensors.js';

/** A long article has about a hundred views, of which an edit changes two. */
const REMEMBERED_VIEWS = 2000;

/** Takes each view as JSON, which also passes between processes faster than objects do. */
type Read = (model: ModelFiles, views: string[]) => Promise<Reading[][]>;

const serialized = byIdentity((page: PageCandidates) => {
  const json = JSON.stringify(page);
  return { json, key: digest(json) };
});

/** Reads only the views that the same model has not read lately, and is not reading now. */
export function rememberingReadings(read: Read): Reader['read'] {
  const knownTo = byIdentity(
    (_: ModelFiles) => new LRUCache<string, Promise<Reading[]>>({ max: REMEMBERED_VIEWS }),
  );
  return (model: ModelFiles, pages: readonly PageCandidates[]) => {
    const known = knownTo(model);
    const views = pages.map((page) => ({
      ...serialized(page),
      readings: page.candidates.length ? known.get(serialized(page).key) : Promise.resolve([]),
    }));
    const unread = views.filter(({ readings }) => !readings);
    if (unread.length) {
      const answer = read(
        model,
        unread.map(({ json }) => json),
      );
      answer.catch(() => known.clear());
      unread.forEach((view, i) => known.set(view.key, (view.readings = answer.then((all) => at(all, i)))));
    }
    return Promise.all(views.map(({ readings }) => readings!));
  };
}
