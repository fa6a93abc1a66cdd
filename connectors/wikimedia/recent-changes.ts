import { concat, defer, ignoreElements, repeat, timer, type Observable } from 'rxjs';
import { z } from 'zod';
import type { FeedPosition } from '../../schemas/following.js';
import type { WikiChange, ChangeBatch, ChangeFeed, PageChange } from '../../src/core/ports/wiki.js';
import { Id, type ActionApi } from './action-api.js';
import { itemChange } from './events.js';
import { PRIORITY } from './gateway.js';

const POLL_MS = 10_000;
/** A row is stamped when its edit begins, so it may appear behind rows that were already read. */
const OVERLAP_MS = 30_000;

const Row = z.object({
  rcid: z.int(),
  type: z.string(),
  ns: z.int().optional(),
  title: z.string().default(''),
  pageid: Id.optional(),
  revid: Id.optional(),
  timestamp: z.string().transform(Date.parse),
  redirect: z.boolean().optional(),
  logtype: z.string().optional(),
  logaction: z.string().optional(),
  logparams: z.unknown().optional(),
});
type Row = z.infer<typeof Row>;

const Move = z.object({ target_ns: z.int(), target_title: z.string() });
const Hiding = z.object({ ids: z.array(z.coerce.string()), new: z.object({ content: z.boolean() }) });

function pageChanges(row: Row): PageChange[] {
  const { type, ns, title, timestamp: at, logtype, logaction, logparams } = row;
  const page = { at, title, pageId: row.pageid === '0' ? undefined : row.pageid, elsewhere: ns !== 0 };
  if (logtype === 'move') {
    const move = Move.safeParse(logparams).data;
    const elsewhere = ns !== 0 && move?.target_ns !== 0;
    return [
      {
        kind: 'move',
        ...page,
        title: move?.target_title ?? title,
        formerTitle: title,
        elsewhere,
        revisionId: row.revid,
      },
    ];
  }

  if (type !== 'log') return [{ kind: type === 'new' ? 'create' : 'edit', ...page, revisionId: row.revid }];
  if (logtype === 'delete' && logaction === 'revision') {
    const hiding = Hiding.safeParse(logparams).data;
    return hiding?.new.content ? hiding.ids.map((revisionId) => ({ kind: 'hide', ...page, revisionId })) : [];
  }
  if (logtype === 'delete' && logaction === 'delete') return [{ kind: 'delete', ...page }];
  // Such as a redirect that made way for a move, whose id is not to be taken on trust.
  if (logtype === 'delete' && logaction !== 'restore')
    return [{ kind: 'delete', ...page, pageId: undefined }];
  return logtype === 'delete' || logtype === 'import' ? [{ kind: 'restore', ...page }] : [];
}

/** The changes of a site that has no event stream, polled from its API. */
export class RecentChanges implements ChangeFeed {
  readonly name: string;
  readonly omitsSuppressions: boolean;
  /** Wikimedia's. MediaWiki's default is 90 days. */
  readonly historyMs = 30 * 24 * 60 * 60 * 1000;

  constructor(
    private readonly api: ActionApi,
    private readonly of: 'pages' | 'items',
  ) {
    this.name = `${api.url.href} ${of}`;
    this.omitsSuppressions = of === 'pages';
  }

  read(position: FeedPosition): Observable<ChangeBatch> {
    const place = { newest: Number(position.cursor ?? position.time), seen: new Set<number>() };
    return concat(
      defer(() => this.#poll(place)),
      timer(POLL_MS).pipe(ignoreElements()),
    ).pipe(repeat());
  }

  async *#poll(place: { newest: number; seen: Set<number> }): AsyncGenerator<ChangeBatch> {
    const asked = Date.now();
    const parameters = {
      list: 'recentchanges',
      rcdir: 'newer',
      rcstart: new Date(place.newest - OVERLAP_MS).toISOString().replace(/\.\d+/, ''),
      rctype: 'edit|new|log',
      rcprop: 'title|ids|timestamp|loginfo|redirect',
      rclimit: 'max',
    };
    const known = place.seen;
    const recent = new Map<number, number>();
    for await (const { recentchanges: rows } of this.api.query(
      parameters,
      z.object({ recentchanges: z.array(Row) }),
      PRIORITY.text,
    )) {
      for (const { rcid, timestamp } of rows) {
        place.newest = Math.max(place.newest, timestamp);
        recent.set(rcid, timestamp);
      }
      for (const [rcid, timestamp] of recent)
        if (timestamp < place.newest - OVERLAP_MS - 1000) recent.delete(rcid);
      const changes = rows.filter(({ rcid }) => !known.has(rcid)).flatMap((row) => this.#changesOf(row));
      yield { changes, position: { time: Math.min(place.newest, asked - 1), cursor: String(place.newest) } };
    }
    place.seen = new Set(recent.keys());
    yield { changes: [], position: { time: asked, cursor: String(place.newest) } };
  }

  #changesOf(row: Row): WikiChange[] {
    if (this.of === 'pages') return pageChanges(row);
    return itemChange(row.title, row.timestamp, row.redirect === true || row.logtype === 'delete');
  }
}
