import { VISIBILITY_CHANGE, visibilityChange } from './events.js';
import { GeneratedPages, PageStore } from './page-store.js';
import { Replicated } from './replicated.js';
import { inSeconds, measure, readLinks, textOf } from './revisions.js';
import { parseTitle } from './titles.js';

/** What editors and administrators do to a wiki. Each act gives `{ pageId, revisionId, title, timestamp }`. */
export class Wiki {
  #pages;
  #archive = new Map();
  #lastPageId = 0;
  #lastRevisionId = 0;
  #stream;
  #wikidata;

  constructor({ site, stream, wikidata, faults, fallbacks }) {
    const generated = new GeneratedPages(fallbacks.pageByTitle);
    this.site = site;
    this.#stream = stream;
    this.#wikidata = wikidata;
    this.#pages = new Replicated(
      () => new PageStore(generated),
      () => faults.lagOf('wiki'),
    );
  }

  get replica() {
    return this.#pages.replica;
  }

  /**
   * Creates or edits a page. Saving the same text again is a null edit, which leaves no trace.
   * @param {object} edit
   * @param {string} edit.title
   * @param {string | (() => string)} edit.text A function saves memory, and must always give the same text.
   * @param {boolean} [edit.silent] Whether the edit is older than the stream's history.
   */
  edit({ title, text, pageId, revisionId, timestamp, namespace, silent = false }) {
    const place = placeOf(title, namespace);
    const before = this.#pages.primary.byTitle(place.title);
    const holder = before ?? this.#pages.primary.byId(pageId);
    if (pageId && holder && (holder !== before || holder.id !== pageId)) {
      throw new Error(`Page ${pageId} cannot be "${title}": page ${holder.id} is "${holder.title}"`);
    }
    if (before && !revisionId && textOf(before.latest) === textOf({ text })) return summary(before);
    const page = this.#revise(before ?? { id: this.#pageId(pageId), ...place }, text, revisionId, timestamp);
    this.#pages.write((store) => store.put(page, before && [before.latest]));
    if (!silent) this.#announce({ kind: before ? 'edit' : 'create', page, before });
    return summary(page);
  }

  /** A redirect at `to` is deleted first. With `sitelink`, Wikidata follows the move, as it mostly does. */
  move(from, to, { redirect = true, sitelink = true } = {}) {
    const before = this.#existing(from);
    const place = placeOf(to);
    const occupant = this.#pages.primary.byTitle(place.title);
    if (occupant && !occupant.redirect) throw new Error(`"${to}" exists`);
    if (occupant) this.delete(to);
    const page = this.#revise({ ...before, ...place }, before.latest.text);
    const createdRedirect = redirect
      ? this.#revise({ id: this.#pageId(), ...placeOf(from) }, `#REDIRECT [[${page.title}]]`)
      : undefined;
    this.#pages.write((store) => {
      store.put(before);
      store.put(page);
      if (createdRedirect) store.put(createdRedirect);
    });
    this.#announce({ kind: 'move', page, before, createdRedirect });
    if (sitelink) this.#wikidata.moveSitelink(before.title, page.title);
    return summary(page);
  }

  delete(title, { suppress = false } = {}) {
    const page = this.#existing(title);
    const revisions = [...this.#pages.primary.history(page)];
    this.#archive.set(page.title, { page, revisions });
    this.#pages.write((store) => store.remove(page));
    this.#announce({ kind: 'delete', page, suppress, revisionCount: revisions.length });
    return summary(page);
  }

  /** @param {{ newPageId?: number | boolean }} [options] `true` takes the next free id. */
  undelete(title, { newPageId } = {}) {
    const key = placeOf(title).title;
    if (!this.#archive.has(key) || this.#pages.primary.byTitle(key))
      throw new Error(`"${key}" is not deleted`);
    const { page: before, revisions } = this.#archive.get(key);
    const id = newPageId ? this.#pageId(newPageId === true ? undefined : newPageId) : before.id;
    const restored = revisions.map((revision) => ({ ...revision, pageId: id }));
    const page = { ...before, id, latest: restored[0] };
    this.#archive.delete(key);
    this.#pages.write((store) => store.put(page, restored));
    this.#announce({ kind: 'undelete', page, before });
    return summary(page);
  }

  /** Revision deletion; `{ text: false }` undoes it. Unlike MediaWiki, it will hide a page's current text. */
  hide(revisionId, { text = true, user = false, comment = false, suppress = false } = {}) {
    const hidden = { text, user, comment, suppressed: suppress };
    const { page, revision, pageBefore, before } = this.#amend(revisionId, { hidden });
    this.#stream.publish(VISIBILITY_CHANGE, page.id, () =>
      visibilityChange(this.site, { page, revision, before }),
    );
    if (page.latest === revision)
      this.#announce({ kind: 'visibility_change', page, before: pageBefore, suppress });
    return summary({ ...page, latest: revision });
  }

  /** A storage fault, which the API reports as `textmissing`. */
  loseText(revisionId, lost = true) {
    this.#amend(revisionId, { lost });
  }

  #amend(revisionId, fields) {
    const before = this.#pages.primary.revision(revisionId);
    if (!before) throw new Error(`There is no revision ${revisionId}`);
    const revision = { ...before, ...fields };
    const pageBefore = this.#pages.primary.byId(revision.pageId);
    const page = pageBefore.latest.id === revisionId ? { ...pageBefore, latest: revision } : pageBefore;
    this.#pages.write((store) => store.put(page, [revision]));
    return { page, revision, pageBefore, before };
  }

  #revise(page, text, id = this.#lastRevisionId + 1, time = Date.now()) {
    const content = textOf({ text });
    const parentId = page.latest?.id ?? 0;
    if (id <= parentId) {
      if (id <= this.#lastRevisionId) throw new Error(`Revision ${id} cannot follow revision ${parentId}`);
      id = parentId + 1;
    }
    this.#lastRevisionId = Math.max(this.#lastRevisionId, id);
    const latest = { id, parentId, pageId: page.id, timestamp: inSeconds(time), text, ...measure(content) };
    return { ...page, latest, ...readLinks(content) };
  }

  #pageId(id = this.#lastPageId + 1) {
    this.#lastPageId = Math.max(this.#lastPageId, id);
    return id;
  }

  #existing(title) {
    const page = this.#pages.primary.byTitle(placeOf(title).title);
    if (!page) throw new Error(`There is no page "${title}"`);
    return page;
  }

  #announce(change) {
    const item = change.kind === 'create' ? undefined : this.#wikidata.itemOf(change.page.title);
    this.#stream.publishChange(this.site, { ...change, item });
  }
}

function placeOf(text, namespace) {
  const { ns, title, name, invalid } = parseTitle(text, namespace);
  if (invalid) throw new Error(`"${text}": ${invalid}`);
  return { ns, title, name };
}

const summary = ({ id, title, latest }) => ({
  pageId: id,
  revisionId: latest.id,
  title,
  timestamp: latest.timestamp,
});
