import { LRUCache } from 'lru-cache';
import { inSeconds, measure, readLinks, textOf } from './revisions.js';
import { Index } from './sorted-set.js';
import { CATEGORY, FILE, parseTitle, underscored } from './titles.js';

const REMEMBERED_PAGES = 10_000;

export const memberType = ({ ns }) => ({ [CATEGORY]: 'subcat', [FILE]: 'file' })[ns] ?? 'page';

const memberKey = (page) =>
  `${memberType(page)}|${Buffer.from(page.name.toUpperCase()).toString('hex')}|${page.id}`;

/** The live pages of a wiki. A page and its revisions are never changed, only replaced. */
export class PageStore {
  /** By namespace, the names of its pages with underscores. */
  names = new Index();
  /** By category, the `memberKey`s of its pages. */
  members = new Index();
  #byId = new Map();
  /** A vacated title stays as a key, so that it is not generated again. */
  #byTitle = new Map();
  #revisions = new Map();
  #generated;

  constructor(generated) {
    this.#generated = generated;
  }

  byTitle(title) {
    return this.#byTitle.has(title) ? this.#byTitle.get(title) : this.#generated.byTitle(title);
  }

  byId(id) {
    return this.#byId.get(id) ?? this.#unlessStored(this.#generated.recall(`page ${id}`));
  }

  revision(id) {
    return this.#revisions.get(id) ?? this.#unlessStored(this.#generated.recall(`revision ${id}`))?.latest;
  }

  /** Newest first. */
  *history(page) {
    for (let revision = page.latest; revision; revision = this.#revisions.get(revision.parentId)) {
      yield revision;
    }
  }

  put(page, revisions = []) {
    const earlier = this.#byId.get(page.id);
    if (earlier) this.#unlist(earlier);
    this.#byId.set(page.id, page);
    this.#byTitle.set(page.title, page);
    for (const revision of [...revisions, page.latest]) this.#revisions.set(revision.id, revision);
    this.names.add(page.ns, underscored(page.name));
    for (const category of page.categories) this.members.add(category, memberKey(page));
  }

  remove(page) {
    for (const { id } of [...this.history(page)]) this.#revisions.delete(id);
    this.#byId.delete(page.id);
    this.#unlist(page);
  }

  #unlist(page) {
    this.#byTitle.set(page.title, undefined);
    this.names.delete(page.ns, underscored(page.name));
    for (const category of page.categories) this.members.delete(category, memberKey(page));
  }

  #unlessStored(page) {
    return page && !this.#byTitle.has(page.title) ? page : undefined;
  }
}

/** Pages that exist only as the answers of `pageByTitle`. The latest ones can also be found by their ids. */
export class GeneratedPages {
  #recent = new LRUCache({ max: 2 * REMEMBERED_PAGES });
  #pageByTitle;

  constructor(pageByTitle) {
    this.#pageByTitle = pageByTitle;
  }

  byTitle(title) {
    const found = this.#pageByTitle?.(title);
    if (!found) return undefined;
    const { pageId, revisionId = pageId, timestamp = '2020-01-01T00:00:00Z', text = '' } = found;
    const content = textOf({ text });
    const { ns, name } = parseTitle(title);
    const revision = { id: revisionId, parentId: 0, pageId, timestamp: inSeconds(timestamp), text };
    const latest = { ...revision, ...measure(content) };
    const page = { id: pageId, ns, title, name, latest, ...readLinks(content) };
    this.#recent.set(`page ${pageId}`, page).set(`revision ${revisionId}`, page);
    return page;
  }

  recall(key) {
    return this.#recent.get(key);
  }
}
