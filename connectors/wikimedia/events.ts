import { z } from 'zod';
import type { WikiChange, ItemChange, PageChange } from '../../src/core/ports/wiki.js';
import { Id, itemIdOf } from './action-api.js';

export const STREAMS = ['mediawiki.page_change.v1', 'mediawiki.revision-visibility-change'];

/** The ids of the wiki whose articles are wanted, and of the Wikibase whose items are. */
export interface Followed {
  wiki?: string;
  wikibase?: string;
}

const Time = z.iso.datetime({ offset: true }).transform(Date.parse);
const Title = z.string().transform((title) => title.replaceAll('_', ' '));

/** What every event has. */
export const Envelope = z.object({
  meta: z.object({
    id: z.string().optional(),
    dt: Time,
    domain: z.string().optional(),
    topic: z.string().optional(),
    partition: z.int().optional(),
  }),
  wiki_id: z.string().optional(),
  database: z.string().optional(),
});
export type Envelope = z.infer<typeof Envelope>;

const RECENT_MS = 60_000;

/** Canaries are filled in from the schemas' examples, so they look like edits to English Wikipedia. */
const isCanary = ({ meta }: Envelope): boolean => meta.domain === 'canary';

/** Of any wiki. */
export function isRecentEdit(event: Envelope): boolean {
  return event.wiki_id !== undefined && !isCanary(event) && Date.now() - event.meta.dt < RECENT_MS;
}

const PageChangeEvent = z.object({
  page_change_kind: z.string(),
  dt: Time,
  page: z.object({
    page_id: Id,
    page_title: Title,
    namespace_id: z.int(),
    is_redirect: z.boolean().optional(),
  }),
  revision: z.object({ rev_id: Id, is_content_visible: z.boolean().default(true) }),
  prior_state: z
    .object({
      page: z.object({ page_title: Title.optional(), namespace_id: z.int().optional() }).optional(),
    })
    .optional(),
});
type PageChangeEvent = z.infer<typeof PageChangeEvent>;

const Visibility = z.object({ text: z.boolean() });
const VisibilityEvent = z.object({
  page_id: Id,
  page_title: Title,
  page_namespace: z.int(),
  rev_id: Id,
  visibility: Visibility,
});

export function itemChange(title: string, at: number, replaced: boolean): ItemChange[] {
  const id = itemIdOf(title);
  return id ? [{ kind: 'item', at, id, replaced }] : [];
}

function kindOf({ page_change_kind: kind, revision }: PageChangeEvent): PageChange['kind'] {
  const visible = revision.is_content_visible;
  if (kind === 'delete') return visible ? 'delete' : 'suppress';
  if (kind === 'visibility_change') return visible ? 'restore' : 'hide';
  if (kind === 'undelete') return 'restore';
  return kind === 'create' || kind === 'move' ? kind : 'edit';
}

function pageChange(event: PageChangeEvent): PageChange[] {
  const { dt: at, page, revision, prior_state: prior } = event;
  // A page that is moved out of the main namespace must leave the graph.
  const elsewhere = page.namespace_id !== 0 && prior?.page?.namespace_id !== 0;
  const { page_id: pageId, page_title: title } = page;
  return [
    {
      kind: kindOf(event),
      at,
      pageId,
      title,
      formerTitle: prior?.page?.page_title,
      revisionId: revision.rev_id,
      elsewhere,
    },
  ];
}

/** What an event of either stream means to us, which is nothing for most. Throws if one of ours is malformed. */
export function changesOf(envelope: Envelope, json: unknown, { wiki, wikibase }: Followed): WikiChange[] {
  const { meta, wiki_id: wikiId, database } = envelope;
  if (isCanary(envelope)) return [];
  if (wikiId === undefined) {
    if (database !== wiki || database === undefined) return [];
    const { page_id: pageId, page_title: title, rev_id: revisionId, ...event } = VisibilityEvent.parse(json);
    const elsewhere = event.page_namespace !== 0;
    return event.visibility.text ? [] : [{ kind: 'hide', at: meta.dt, pageId, title, revisionId, elsewhere }];
  }
  if (wikiId !== wiki && wikiId !== wikibase) return [];
  const event = PageChangeEvent.parse(json);
  const replaced = event.page.is_redirect === true || /delete$/.test(event.page_change_kind);
  return [
    ...(wikiId === wiki ? pageChange(event) : []),
    ...(wikiId === wikibase ? itemChange(event.page.page_title, event.dt, replaced) : []),
  ];
}
