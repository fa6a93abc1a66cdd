import { ok } from 'node:assert/strict';
import type { Faults } from '../gateway/faults.js';
import { inSeconds } from '../mediawiki/pages.js';
import { Replicated } from '../mediawiki/replicated.js';
import { parseTitle, type HostedSite, type Title } from '../mediawiki/titles.js';
import { VISIBILITY_CHANGE, visibilityChange, type SavedChange } from '../stream/events.js';
import type { StandInStream } from '../stream/stream.js';
import type { StandInWikibase } from '../wikibase/wikibase.js';
import { GeneratedPages, PageStore, savedPage, textOf } from './page-store.js';
import type { Page, PageFallbacks, SavedRevision, Text } from './page-store.js';

interface Saved {
  pageId: number;
  revisionId: number;
  title: string;
  timestamp: string;
}

interface Edit extends Partial<Saved> {
  title: string;
  text: Text;
  /** Whether the edit is older than the stream's history. */
  silent?: boolean;
}

/** What editors and administrators do to a wiki. */
export class StandInWiki {
  readonly pages: Replicated<PageStore>;
  readonly #archive = new Map<string, { page: Page; revisions: SavedRevision[] }>();
  #lastPageId = 0;
  #lastRevisionId = 0;

  constructor(
    readonly site: HostedSite,
    private readonly stream: StandInStream,
    private readonly wikidata: StandInWikibase,
    faults: Faults,
    fallbacks: PageFallbacks,
  ) {
    const generated = new GeneratedPages(fallbacks);
    this.pages = new Replicated(
      () => new PageStore(generated),
      () => faults.lagOf('wiki'),
    );
  }

  /** Creates or edits a page. Saving the same text again is a null edit, which leaves no trace. */
  edit(edit: Edit): Saved {
    const { title, text, pageId, revisionId, silent } = edit;
    const before = this.#find(title);
    const holder = pageId && (before ?? this.pages.primary.byId(pageId));
    if (holder && (holder !== before || holder.id !== pageId))
      throw new Error(`Page ${pageId} cannot be "${title}": page ${holder.id} is "${holder.title}"`);
    if (before && !revisionId && textOf(before.latest.text) === textOf(text)) return summary(before);
    const page = this.#revise(before, edit);
    this.pages.write((store) => store.put(page, before && [before.latest]));
    if (!silent) this.#announce({ kind: before ? 'edit' : 'create', page, before });
    return summary(page);
  }

  /** A redirect at `to` is deleted first. With `sitelink`, Wikidata follows the move, as it mostly does. */
  move(from: string, to: string, { redirect = true, sitelink = true } = {}): Saved {
    const [before, occupant] = [this.#existing(from), this.#find(to)];
    ok(!occupant || occupant.redirect, `"${to}" exists`);
    if (occupant) this.delete(to);
    const page = this.#revise(before, { title: to, text: before.latest.text });
    const text = `#REDIRECT [[${page.title}]]`;
    const createdRedirect = redirect ? this.#revise(undefined, { title: from, text }) : undefined;
    this.pages.write((store) => [before, page, createdRedirect].forEach((one) => one && store.put(one)));
    this.#announce({ kind: 'move', page, before, createdRedirect });
    if (sitelink) this.wikidata.moveSitelink(before.title, page.title);
    return summary(page);
  }

  delete(title: string, { suppress = false } = {}): Saved {
    const page = this.#existing(title);
    const revisions = this.pages.primary.history(page);
    this.#archive.set(page.title, { page, revisions });
    this.pages.write((store) => store.remove(page));
    this.#announce({ kind: 'delete', page, suppress, revisionCount: revisions.length });
    return summary(page);
  }

  /** A `newPageId` of `true` takes the next free id. */
  undelete(title: string, { newPageId }: { newPageId?: number | boolean } = {}): Saved {
    const archived = this.#archive.get(placeOf(title).title);
    ok(archived && !this.#find(title), `"${title}" is not deleted`);
    const { page: before, revisions } = archived;
    const pageId = newPageId ? this.#takePageId(newPageId === true ? undefined : newPageId) : before.id;
    const page = { ...before, id: pageId, latest: { ...before.latest, pageId } };
    const restored = revisions.map((revision) => ({ ...revision, pageId }));
    this.#archive.delete(page.title);
    this.pages.write((store) => store.put(page, restored));
    this.#announce({ kind: 'undelete', page, before });
    return summary(page);
  }

  /** Revision deletion, which `{ text: false }` undoes. Unlike MediaWiki, it will hide a page's current text. */
  hide(revisionId: number, { text = true, user = false, comment = false, suppress = false } = {}): Saved {
    const earlier = this.#revision(revisionId);
    const revision = { ...earlier, hidden: { text, user, comment, suppressed: suppress } };
    const { page, before } = this.#replace(revision);
    this.stream.publish(VISIBILITY_CHANGE, page.id, () =>
      visibilityChange(this.site, page, revision, earlier),
    );
    if (page.latest === revision) this.#announce({ kind: 'visibility_change', page, before, suppress });
    return summary({ ...page, latest: revision });
  }

  /** A storage fault, which the API reports as `textmissing`. */
  loseText(revisionId: number): void {
    this.#replace({ ...this.#revision(revisionId), lost: true });
  }

  #replace(revision: SavedRevision): { page: Page; before: Page } {
    const before = this.pages.primary.byId(revision.pageId);
    ok(before);
    const page = before.latest.id === revision.id ? { ...before, latest: revision } : before;
    this.pages.write((store) => store.put(page, [revision]));
    return { page, before };
  }

  #revise(before: Page | undefined, { title, text, pageId, revisionId, timestamp }: Edit): Page {
    const parentId = before?.latest.id ?? 0;
    const id = revisionId ?? Math.max(this.#lastRevisionId, parentId) + 1;
    ok(id > parentId, `Revision ${id} cannot follow revision ${parentId}`);
    this.#lastRevisionId = Math.max(this.#lastRevisionId, id);
    pageId = before?.id ?? this.#takePageId(pageId);
    return savedPage(placeOf(title), {
      id,
      parentId,
      pageId,
      text,
      timestamp: inSeconds(timestamp ?? Date.now()),
    });
  }

  #takePageId(id = this.#lastPageId + 1): number {
    this.#lastPageId = Math.max(this.#lastPageId, id);
    return id;
  }

  #find(title: string): Page | undefined {
    return this.pages.primary.byTitle(placeOf(title).title);
  }

  #existing(title: string): Page {
    const page = this.#find(title);
    ok(page, `There is no page "${title}"`);
    return page;
  }

  #revision(id: number): SavedRevision {
    const revision = this.pages.primary.revision(id);
    ok(revision, `There is no revision ${id}`);
    return revision;
  }

  #announce(change: SavedChange): void {
    const item = change.kind === 'create' ? undefined : this.wikidata.itemOf(change.page.title);
    this.stream.publishChange(this.site, { ...change, item });
  }
}

function placeOf(text: string): Title {
  const place = parseTitle(text);
  if ('invalid' in place) throw new Error(`"${text}": ${place.invalid}`);
  return place;
}

function summary({ id, title, latest }: Page): Saved {
  return { pageId: id, revisionId: latest.id, title, timestamp: latest.timestamp };
}
