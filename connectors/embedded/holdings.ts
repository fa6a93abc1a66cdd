import type { Revision } from '../../schemas/revision.js';
import type { FileState, HeldFile, HeldPage, Holdings } from '../../src/core/ports/local-state.js';
import { preparingOnce, type Database, type Prepare } from './sqlite.js';

export const HOLDINGS_TABLES = `
  CREATE TABLE holdings (
    file TEXT, source TEXT, pageId TEXT, content TEXT NOT NULL,
    timestamp TEXT NOT NULL, revisionId TEXT NOT NULL, snapshot INTEGER NOT NULL, givenSource TEXT,
    PRIMARY KEY (file, source, pageId)
  ) WITHOUT ROWID;
  CREATE INDEX holdings_by_page ON holdings (source, pageId);
  CREATE TABLE held_files (place TEXT PRIMARY KEY, folder TEXT, fingerprint TEXT) WITHOUT ROWID;
  CREATE INDEX held_files_by_fingerprint ON held_files (fingerprint);`;

const COLUMNS = 'file, source, pageId, timestamp, revisionId, snapshot';
const OF_PAGE = 'source = @source AND pageId = @pageId';
const LOST = `file = ?1 AND content IS NOT ?2 AND (?3 IS NULL OR coalesce(givenSource, ?3) = ?3)`;
/** A revision with an older time has not displaced what the file sent before. */
const ADVANCE = `UPDATE holdings SET timestamp = @timestamp, revisionId = @revisionId, snapshot = @snapshot
  WHERE file = @file AND ${OF_PAGE} AND (@snapshot OR timestamp <= @timestamp)`;

type Row = HeldPage & { file: string };

function rowOf(
  file: string,
  { source, pageId, timestamp, revisionId, factstream }: Revision,
): Record<string, string | number> {
  return { file, source, pageId, timestamp, revisionId, snapshot: Number(factstream?.snapshot ?? false) };
}

const valuesOf = (state?: FileState): (string | null)[] => [state?.content ?? null, state?.source ?? null];

export class SqliteHoldings implements Holdings {
  readonly #statement: Prepare;

  constructor(db: Database) {
    this.#statement = preparingOnce(db);
  }

  note({ place, folder, fingerprint }: HeldFile): void {
    this.#statement(
      `INSERT INTO held_files VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET folder = coalesce(?2, folder), fingerprint = ?3`,
    ).run(place, folder ?? null, fingerprint ?? null);
  }

  hold(file: string, { content, source }: FileState, revision: Revision): void {
    const row = rowOf(file, revision);
    this.#statement(ADVANCE).run(row);
    this.#statement(
      `INSERT INTO holdings VALUES (@file, @source, @pageId, @content, @timestamp, @revisionId, @snapshot, @givenSource)
       ON CONFLICT DO UPDATE SET content = @content, givenSource = @givenSource`,
    ).run({ ...row, content, givenSource: source === revision.source ? source : null });
  }

  cede(place: string, revision: Revision): void {
    const { source, pageId, timestamp, factstream } = revision;
    const held = this.#holders(source, pageId);
    if (!held.length || (!factstream?.snapshot && held.some((one) => one.timestamp > timestamp))) return;
    // A folder's file may also be read by its own name.
    this.#statement(ADVANCE).run(rowOf(place, revision));
    this.#statement(`DELETE FROM holdings WHERE ${OF_PAGE} AND file != @place`).run({
      source,
      pageId,
      place,
    });
  }

  filesIn(folder: string): string[] {
    const rows = this.#statement(
      'SELECT place FROM held_files WHERE place > ?1 AND place < ?1 || char(0x10FFFF) AND folder NOT NULL',
    ).all(folder);
    return (rows as { place: string }[]).map(({ place }) => place);
  }

  twins(fingerprint: string, folder?: string): HeldFile[] {
    const rows = this.#statement(
      `SELECT place, folder FROM held_files
       WHERE fingerprint = ?1 AND (folder IS NULL OR ?2 IS NULL OR substr(place, 1, length(?2)) != ?2)`,
    ).all(fingerprint, folder ?? null) as { place: string; folder: string | null }[];
    return rows.map(({ place, folder }) => ({ place, folder: folder ?? undefined }));
  }

  lost(file: string, state?: FileState): ReturnType<Holdings['lost']> {
    return this.#rows(LOST, file, ...valuesOf(state)).map((page) => ({
      page,
      heirs: this.#holders(page.source, page.pageId).filter((other) => other.file !== file),
    }));
  }

  release(file: string, state?: FileState): void {
    this.#statement(`DELETE FROM holdings WHERE ${LOST}`).run(file, ...valuesOf(state));
    this.#statement(
      'DELETE FROM held_files WHERE place = ?1 AND NOT EXISTS (SELECT 1 FROM holdings WHERE file = ?1)',
    ).run(file);
  }

  #holders(source: string, pageId: string): Row[] {
    return this.#rows('source = ? AND pageId = ?', source, pageId);
  }

  #rows(condition: string, ...values: (string | null)[]): Row[] {
    const rows = this.#statement(`SELECT ${COLUMNS} FROM holdings WHERE ${condition}`).all(...values);
    return (rows as unknown as Row[]).map((row) => ({ ...row, snapshot: Boolean(row.snapshot) }));
  }
}
