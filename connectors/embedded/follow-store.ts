import { FollowNotes, SentPage, WaitingPage } from '../../schemas/following.js';
import type { PageRef } from '../../schemas/version.js';
import { isAhead } from '../../src/core/version.js';
import type { Backlog, BacklogSize, FollowStore, SentPages } from '../../src/core/ports/follow-store.js';
import {
  openDatabase,
  preparingOnce,
  scrubDatabase,
  transaction,
  type Database,
  type Prepare,
} from './sqlite.js';

const MIGRATIONS = [
  `CREATE TABLE backlog (
     source TEXT, pageId TEXT, page TEXT NOT NULL,
     changed INTEGER AS (page ->> 'changed'), due INTEGER AS (page ->> 'due'),
     PRIMARY KEY (source, pageId)
   );
   CREATE INDEX changed_by_due ON backlog (source, due) WHERE changed IS NOT NULL;
   CREATE INDEX changed_by_age ON backlog (source, changed) WHERE changed IS NOT NULL;
   CREATE INDEX urgent ON backlog (source) WHERE page ->> 'urgent';
   CREATE INDEX loading_by_due ON backlog (source, due) WHERE changed IS NULL;
   CREATE TABLE sent (
     source TEXT, pageId TEXT, page TEXT NOT NULL, title TEXT AS (page ->> 'title'), PRIMARY KEY (source, pageId)
   );
   CREATE INDEX sent_by_title ON sent (source, title);
   CREATE TABLE subjects (source TEXT, pageId TEXT, item TEXT NOT NULL, PRIMARY KEY (source, pageId)) WITHOUT ROWID;
   CREATE INDEX subjects_by_item ON subjects (source, item);
   CREATE TABLE notes (source TEXT PRIMARY KEY, notes TEXT NOT NULL) WITHOUT ROWID;`,
];

type Value = string | number;

/** Runs a statement whose first parameter is the source, and gives its first column. */
type Run = <Column = string>(sql: string, ...parameters: Value[]) => Column[];

const waiting = (json: string): WaitingPage => WaitingPage.parse(JSON.parse(json));

class SqliteBacklog implements Backlog {
  constructor(private readonly run: Run) {}

  get(pageId: string): WaitingPage | undefined {
    return this.run('SELECT page FROM backlog WHERE source = ? AND pageId = ?', pageId).map(waiting)[0];
  }

  put(page: WaitingPage): void {
    this.run('REPLACE INTO backlog VALUES (?, ?, ?)', page.pageId, JSON.stringify(page));
  }

  remove(pageId: string): void {
    this.run('DELETE FROM backlog WHERE source = ? AND pageId = ?', pageId);
  }

  urgent(limit: number): WaitingPage[] {
    return this.run(
      `SELECT page FROM backlog INDEXED BY urgent WHERE source = ? AND page ->> 'urgent' LIMIT ?`,
      limit,
    ).map(waiting);
  }

  changed(now: number, limit: number): WaitingPage[] {
    const pages = this.run(
      'SELECT page FROM backlog WHERE source = ? AND changed IS NOT NULL ORDER BY due LIMIT ?',
      limit,
    ).map(waiting);
    return pages.some(({ due }) => due <= now)
      ? pages.filter(({ due, tries, itemSettles = 0 }) => due <= now || (!tries && itemSettles <= now))
      : [];
  }

  loading(now: number, limit: number): WaitingPage[] {
    return this.run(
      'SELECT page FROM backlog WHERE source = ? AND changed IS NULL AND due <= ? ORDER BY due LIMIT ?',
      now,
      limit,
    ).map(waiting);
  }

  addSent(reread: boolean): void {
    this.run(
      `INSERT INTO backlog SELECT source, pageId, json_object('pageId', pageId, 'due', 0, 'reread', json(?2))
       FROM sent WHERE source = ?1 AND page ->> 'kind' IN ('edit', 'move')
       ON CONFLICT DO UPDATE SET page = json_set(page, '$.reread', json('true')) WHERE ?2 = 'true'`,
      String(reread),
    );
  }

  isIdle(now: number): boolean {
    return !this.changed(Infinity, 1).length && !this.loading(now, 1).length;
  }

  size(): BacklogSize {
    const of = (total: string, which: string): number | undefined =>
      this.run<number | null>(`SELECT ${total} FROM backlog WHERE source = ? AND changed ${which}`)[0] ??
      undefined;
    return {
      changed: of('count(*)', 'IS NOT NULL') ?? 0,
      oldest: of('min(changed)', 'IS NOT NULL'),
      loading: of('count(*)', 'IS NULL') ?? 0,
    };
  }
}

class SqliteSentPages implements SentPages {
  constructor(private readonly run: Run) {}

  get(pageId: string): SentPage | undefined {
    const [json] = this.run('SELECT page FROM sent WHERE source = ? AND pageId = ?', pageId);
    if (json === undefined) return undefined;
    const page = SentPage.parse(JSON.parse(json));
    // Format 1 let in times that have not come, and what is sent next must not be dated after one.
    return isAhead(page.timestamp) ? { ...page, timestamp: new Date(0).toISOString() } : page;
  }

  put(page: SentPage): void {
    this.run('REPLACE INTO sent VALUES (?, ?, ?)', page.pageId, JSON.stringify(page));
  }

  withTitle(title: string): string[] {
    return this.run('SELECT pageId FROM sent WHERE source = ? AND title = ?', title);
  }

  watch(pageId: string, item: string | undefined): void {
    if (item) this.run('REPLACE INTO subjects VALUES (?, ?, ?)', pageId, item);
    else this.run('DELETE FROM subjects WHERE source = ? AND pageId = ?', pageId);
  }

  about(item: string): string[] {
    return this.run('SELECT pageId FROM subjects WHERE source = ? AND item = ?', item);
  }
}

/** The stores of all sources, in one file. */
export class FollowStores {
  readonly #db: Database;
  readonly #statement: Prepare;

  constructor(path: string) {
    this.#db = openDatabase(path, MIGRATIONS);
    this.#statement = preparingOnce(this.#db);
    // What a power cut takes from here is only read again, and a busy stream commits many times a second.
    this.#db.exec('PRAGMA synchronous = NORMAL');
  }

  of(source: string): FollowStore {
    const run: Run = (sql, ...parameters) => this.#run(sql, source, ...parameters);
    const notes = (): FollowNotes =>
      FollowNotes.parse(JSON.parse(run('SELECT notes FROM notes WHERE source = ?')[0] ?? '{}'));
    return {
      backlog: new SqliteBacklog(run),
      sent: new SqliteSentPages(run),
      notes,
      note: (changes) => run('REPLACE INTO notes VALUES (?, ?)', JSON.stringify({ ...notes(), ...changes })),
      atomically: (work) => transaction(this.#db, work),
    };
  }

  /** The wikis that were ever followed. */
  wikis(): string[] {
    return this.#run('SELECT source FROM notes ORDER BY source');
  }

  /** Forgets the page, unless only an earlier revision of it is named. */
  forget({ source, pageId }: PageRef, revisionId?: string): void {
    const { sent } = this.of(source);
    if (revisionId !== undefined && sent.get(pageId)?.revisionId !== revisionId) return;
    sent.watch(pageId, undefined);
    this.#run('DELETE FROM sent WHERE source = ? AND pageId = ?', source, pageId);
    scrubDatabase(this.#db);
  }

  close(): void {
    this.#db.close();
  }

  #run<Column>(sql: string, ...parameters: Value[]): Column[] {
    const statement = this.#statement(sql);
    if (sql.startsWith('SELECT'))
      return statement.all(...parameters).map((row) => Object.values(row as object)[0] as Column);
    statement.run(...parameters);
    return [];
  }
}
