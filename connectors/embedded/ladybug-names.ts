import type { EntityNode } from '../../schemas/graph.js';
import { preparingOnce, type Database, type Prepare } from './sqlite.js';

export type Named = Pick<EntityNode, 'id' | 'label' | 'words'>;

/** By id, the entities whose words a flush sets, and nothing for those that it deletes. */
export type Renamed = Map<string, Named | undefined>;

export const NAME_TABLES = `
  CREATE TABLE names (id INTEGER PRIMARY KEY, entity TEXT NOT NULL, words TEXT NOT NULL, UNIQUE (entity, words));
  CREATE VIRTUAL TABLE name_words USING fts5(
    words, content = names, content_rowid = id, detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#'");
  INSERT INTO name_words (name_words, rank) VALUES ('secure-delete', 1)`;

/** A row's id starts with the length of its label. Matches come in id order, so the shortest are found at once. */
const ROWS_A_LENGTH = 2 ** 40;
const LONGEST = 1000;
const ADD = `INSERT OR IGNORE INTO names
  SELECT coalesce(max(id) + 1, :least), :entity, :words FROM names WHERE id >= :least AND id < :least + ${ROWS_A_LENGTH}`;
const FIND = `SELECT entity FROM name_words JOIN names ON id = name_words.rowid
  WHERE name_words MATCH ? ORDER BY name_words.rowid LIMIT ?`;

const lengthOf = ({ label }: Named): number => Math.min(LONGEST, label?.length ?? 0);
/** As JSON, which has no NUL to cut a key short. */
const keyOf = (id: string): string => JSON.stringify(id);

/**
 * The entities by their words, in SQLite beside the graph: LadybugDB could only scan for them. A name is added before
 * the graph gets it and dropped after, so a crash may leave too many, but never too few. It only gives ids, and what
 * is known of those is read from the graph. The caller opens the transactions.
 */
export class NameIndex {
  private readonly prepare: Prepare;

  constructor(private readonly db: Database) {
    this.prepare = preparingOnce(db);
  }

  add(renamed: Renamed): void {
    this.insert([...renamed.values()].filter((entity) => entity !== undefined));
  }

  dropOthers(renamed: Renamed): void {
    const others = this.prepare('SELECT id, words FROM names WHERE entity = ? AND words <> ?');
    const rows = [...renamed].flatMap(
      ([id, entity]) => others.all(keyOf(id), entity?.words ?? '') as { id: number; words: string }[],
    );
    for (const { id, words } of rows) {
      this.prepare("INSERT INTO name_words (name_words, rowid, words) VALUES ('delete', ?, ?)").run(
        id,
        words,
      );
      this.prepare('DELETE FROM names WHERE id = ?').run(id);
    }
  }

  /** Leaves no name but these. */
  rebuild(entities: Named[]): void {
    this.db.exec("DELETE FROM names; INSERT INTO name_words (name_words) VALUES ('delete-all')");
    this.insert(entities);
  }

  isEmpty(): boolean {
    return !this.prepare('SELECT 1 FROM names LIMIT 1').get();
  }

  find(words: string[], limit: number): string[] {
    // Quoted, so that none is read as an operator.
    const terms = words.map((word) => word.replace(/[^*]+/, '"$&"'));
    const rows = this.prepare(FIND).all(terms.join(' '), limit) as { entity: string }[];
    return rows.map(({ entity }) => JSON.parse(entity) as string);
  }

  /** In id order, or FTS5 would start a new segment for each. */
  private insert(entities: Named[]): void {
    const added = entities
      .toSorted((a, b) => lengthOf(a) - lengthOf(b))
      .flatMap((entity) => {
        const { id, words } = entity;
        const row = { least: lengthOf(entity) * ROWS_A_LENGTH, entity: keyOf(id), words };
        const { changes, lastInsertRowid } = this.prepare(ADD).run(row);
        return changes ? { id: lastInsertRowid, words } : [];
      });
    for (const { id, words } of added)
      this.prepare('INSERT INTO name_words (rowid, words) VALUES (?, ?)').run(id, words);
  }
}
