import { runsOf } from '../../src/core/lists.js';
import { Journal } from './journal.js';
import { MOST_TYPES, MOST_VALUES } from './ladybug-checkpoints.js';
import type { LadybugFile, Load } from './ladybug-file.js';
import { NameIndex, type Named, type Renamed } from './ladybug-names.js';
import { ProseFile } from './ladybug-prose.js';
import { MARK } from './ladybug-schema.js';
import { RowWriter } from './ladybug-tables.js';
import { LadybugTransaction } from './ladybug-transaction.js';
import { AHEAD, nodesLoad, triplesLoad, valuesIn, wholeLoad } from './loads.js';
import { PendingChanges, type Change } from './pending-changes.js';
import { transaction, type Database } from './sqlite.js';
import { WaitingTriples } from './waiting-triples.js';

/**
 * Of the journal, where a new fact takes 2 kB. A flush takes half a second however small it is, and memory by its size.
 * So it comes early while writes come slowly, as they do from one reader.
 */
const MOST_PENDING = { quickly: 24 * 2 ** 20, slowly: 8 * 2 ** 20 };
const SLOW_MS = 30_000;
/** Of one type, and of one load. */
const MOST_TRIPLES = 10_000;

/**
 * LadybugDB is slow to take single rows, and quick to take thousands. So a write commits to a journal in SQLite, and
 * its changes wait in memory until they are many, or until a statement could tell that they are missing.
 */
export class WriteBehind {
  readonly prose: ProseFile;
  readonly names: NameIndex;
  readonly #journal: Journal;
  readonly #triples: WaitingTriples;
  /** Absent until it is read from the journal, and again after a failure. */
  #pending?: PendingChanges;
  #hasFailed = false;
  #flushedAt = performance.now();

  constructor(
    private readonly file: LadybugFile,
    private readonly db: Database,
  ) {
    this.prose = new ProseFile(db);
    this.names = new NameIndex(db);
    this.#journal = new Journal(db);
    this.#triples = new WaitingTriples(db);
  }

  async begin(): Promise<LadybugTransaction> {
    const pending = await this.#recovered();
    return new LadybugTransaction(this.file.connection, pending, this.#triples);
  }

  /** Makes room first, so that a failure to do so is that of a write which has not happened. */
  async write<T>(work: (tx: LadybugTransaction) => Promise<T>): Promise<T> {
    const pending = await this.#recovered();
    if (this.#isFull(pending)) await this.flush();
    const tx = await this.begin();
    try {
      const result = await work(tx);
      if (tx.changes.length + tx.prose.length === 0) return result;
      transaction(this.db, () => {
        if (tx.changes.length) this.#journal.append(tx.changes);
        this.prose.put(tx.prose);
      });
      if (tx.prose.some(({ page }) => page.kind === 'suppress')) await this.#forgetWords(tx.changes);
      return result;
    } catch (error) {
      if (tx.changes.length) this.#pending = undefined;
      throw error;
    }
  }

  /** Gives LadybugDB the pages and the `Meta` node alone. */
  async flushPages(): Promise<void> {
    const pending = await this.#recovered();
    const tables = AHEAD.map((label) => pending.nodesOf(label));
    if (tables.every(({ created, patches }) => !created.size && !patches.size)) return;
    await this.#load(nodesLoad(this.file.connection, pending, AHEAD));
    for (const label of AHEAD) {
      pending.nodes.delete(label);
      pending.seen.delete(label);
    }
  }

  /** Gives LadybugDB all that is pending, but of the typed edges only the types that have many, or are `wanted`. */
  async flush(wanted?: (type: string) => boolean): Promise<void> {
    const pending = await this.#recovered();
    if (this.#journal.size) await this.#flushJournal(pending);
    const isDue = ([type, triples]: [string, number]): boolean => triples >= MOST_TRIPLES || !!wanted?.(type);
    const share = ([, triples]: [string, number]): number => Math.max(triples / MOST_TRIPLES, 1 / MOST_TYPES);
    for (let due; (due = [...this.#triples.counts()].filter(isDue)).length;)
      for (const some of runsOf(due, share, 1)) await this.#flushTriples(some.map(([type]) => type));
  }

  /** If the files were found not to belong together, `mend` is to work out again what may have waited. */
  async ifParted(mend: () => Promise<void>): Promise<void> {
    await this.#recovered();
    if (!this.#journal.marks().parted) return;
    await mend();
    this.#journal.setParted(false);
  }

  async #flushTriples(types: string[]): Promise<void> {
    const triples = transaction(this.db, () =>
      types.flatMap((type) => this.#triples.take(type, MOST_TRIPLES)),
    );
    for (const type of types) this.file.connection.allowEdges(type);
    await this.#load(triplesLoad(triples));
    transaction(this.db, () => types.forEach((type) => this.#triples.forget(type, MOST_TRIPLES)));
  }

  /** A suppressed page's words may be in earlier changes, in the ends of its typed edges, and in SQLite's own log. */
  async #forgetWords(changes: readonly Change[]): Promise<void> {
    const triples = changes.flatMap((change) => (change[0] === 'triples' ? change[1] : []));
    await this.flush((type) => triples.some((triple) => triple.type === type));
    this.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  #isFull(pending: PendingChanges): boolean {
    const isSlow = performance.now() - this.#flushedAt >= SLOW_MS;
    return (
      this.#journal.size >= MOST_PENDING[isSlow ? 'slowly' : 'quickly'] || valuesIn(pending) >= MOST_VALUES
    );
  }

  async #flushJournal(pending: PendingChanges): Promise<void> {
    const [base, renamed] = [this.#journal.marks().base!, await this.#renamed(pending)];
    const next = transaction(this.db, () => {
      this.#triples.put(pending.triples.values());
      this.names.add(renamed);
      return this.#journal.nextMark(base);
    });
    await this.#load(wholeLoad(this.file.connection, pending, { base, next }));
    [this.#pending, this.#flushedAt] = [undefined, performance.now()];
    transaction(this.db, () => {
      this.names.dropOthers(renamed);
      this.#journal.restart();
    });
  }

  async #renamed(pending: PendingChanges): Promise<Renamed> {
    const { created, patches, dropped } = pending.nodesOf('Entity');
    const reworded = [...patches.values()].filter((patch) => 'words' in patch).map(({ id }) => id);
    const entities = await (await this.begin()).read('Entity', [...created.keys(), ...reworded]);
    const gone = [...dropped].map((id): [string, Named | undefined] => [id, undefined]);
    return new Map([...gone, ...entities.map((entity): [string, Named] => [entity.id, entity])]);
  }

  async #load(load: Load): Promise<void> {
    try {
      await this.file.load(load);
    } catch (error) {
      [this.#pending, this.#hasFailed] = [undefined, true];
      throw error;
    }
  }

  async #recovered(): Promise<PendingChanges> {
    if (this.#pending) return this.#pending;
    if (this.#hasFailed) await this.file.reopen();
    this.#hasFailed = false;
    const [{ base, next }, newest] = [this.#journal.marks(), this.file.connection.marks().at(-1)];
    if (newest === next) transaction(this.db, () => this.#journal.restart());
    else if (newest !== base) await this.#startAfresh(newest, Boolean(newest ?? base));
    const pending = new PendingChanges();
    for (const change of this.#journal.replay()) pending.apply(change);
    return (this.#pending = pending);
  }

  /** The two files are new, or do not belong together. */
  async #startAfresh(newest: string | undefined, isParted: boolean): Promise<void> {
    const mark = transaction(this.db, () => {
      this.#triples.clear();
      this.#journal.setParted(isParted);
      return this.#journal.nextMark(newest);
    });
    await new RowWriter(this.file.connection).insertNodes(MARK, [{ id: mark }]);
    transaction(this.db, () => this.#journal.restart());
  }
}
