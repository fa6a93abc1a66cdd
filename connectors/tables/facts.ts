import type { Qualifier } from '../../schemas/value.js';
import { factId, valueKey } from '../../src/core/identity.js';
import { groupBy } from '../../src/core/lists.js';
import type { Relation } from '../../src/core/ports/knowledge-base.js';
import { tripleOf } from '../../src/core/relations.js';
import { END_TIME, isBefore, START_TIME } from '../../src/core/time.js';
import { optionalCell } from './cells.js';
import type { OwnEntity } from './definitions.js';
import { eachRow, RowError, type Columns, type Row, type Sheet } from './sheet.js';
import { Values, type ValueReader } from './values.js';

export const FACT_COLUMNS: Columns = {
  required: ['subject', 'relation', 'object'],
  optional: ['start', 'end'],
};

const TIMES = new Map([
  ['start', START_TIME],
  ['end', END_TIME],
]);
const NO_END = /^(?:present|now|current|ongoing|9999-12-31)$/i;

function qualifierCell(row: Row, column: string): string | undefined {
  const cell = optionalCell(row, column);
  return column === 'end' && NO_END.test(cell ?? '') ? undefined : cell;
}

const relationKey = (id: string): string => id.toLowerCase().replace(/[\s_-]+/g, ' ');

/** Each row's relation, which is added to `relations` if it is new. "Owned by" and "owned_by" are one, as first spelled. */
function relationsOf({ rows }: Sheet, relations: Relation[]): Map<Row, Relation> {
  const byId = new Map(relations.map((one) => [one.id, one]));
  const byKey = new Map([
    ...relations.flatMap((one) =>
      [one.label ?? one.id, one.property].map((name) => [relationKey(name), one] as const),
    ),
    ...relations.map((one) => [relationKey(one.id), one] as const),
  ]);
  return new Map(
    rows.map((row) => {
      const id = row.cells.get('relation')!;
      const known = byId.get(id) ?? byKey.get(relationKey(id));
      if (known) return [row, known];
      const relation = { id, property: id, known: 0 };
      relations.push(relation);
      byKey.set(relationKey(id), relation);
      return [row, relation];
    }),
  );
}

/**
 * Gives the entities their statements, and the relations their counts. It adds the relations that only facts name, and
 * an entity for each term in a qualifier's column.
 */
export function readFacts(sheet: Sheet, entities: OwnEntity[], relations: Relation[]): void {
  const values = new Values(entities, sheet.delimiter);
  const cellsOf = (rows: readonly Row[], column: string): string[] =>
    rows.flatMap((row) => qualifierCell(row, column) ?? []);
  const dates = values.dates([...TIMES.keys()].flatMap((column) => cellsOf(sheet.rows, column)));
  const wholeColumns = new Map(sheet.otherColumns.map((column) => [column, cellsOf(sheet.rows, column)]));
  const relationOf = relationsOf(sheet, relations);
  const readers = new Map(
    [...groupBy(sheet.rows, (row) => relationOf.get(row)!)].map(([relation, rows]) => {
      const objects = values.objects(
        rows.map(({ cells }) => cells.get('object')!),
        relation,
      );
      const qualifiers: [string, ValueReader][] = [
        ...[...TIMES.keys()].map((column): [string, ValueReader] => [column, dates]),
        ...sheet.otherColumns.map((column): [string, ValueReader] => [
          column,
          values.qualifiers(cellsOf(rows, column), column, wholeColumns.get(column)!),
        ]),
      ];
      return [relation, { objects, qualifiers }];
    }),
  );

  const [facts, triples] = [new Set<string>(), new Set<string>()];
  const isNew = (seen: Set<string>, key: string): boolean => !seen.has(key) && Boolean(seen.add(key));
  eachRow(sheet, (row) => {
    const relation = relationOf.get(row)!;
    const [{ property, symmetric }, read] = [relation, readers.get(relation)!];
    const [subject, value] = [
      values.entity(row.cells.get('subject')!),
      read.objects(row.cells.get('object')!),
    ];
    const qualifiers = read.qualifiers.flatMap(([column, valueOf]): Qualifier[] => {
      const cell = qualifierCell(row, column);
      return cell ? [{ property: TIMES.get(column) ?? column, value: valueOf(cell) }] : [];
    });
    const [start, end] = [...TIMES.values()].map((id) => qualifiers.find((one) => one.property === id));
    if (start && end && isBefore(end.value, start.value)) throw new RowError('its end is before its start');

    const sides = [{ subject, value }];
    if (symmetric && value.type === 'entity')
      sides.push({ subject: values.entity(value.id), value: { type: 'entity', id: subject.id } });
    for (const side of sides)
      if (isNew(facts, factId(side.subject.id, property, side.value, qualifiers)))
        side.subject.statements.push({ property, value: side.value, qualifiers });
    if (isNew(triples, tripleOf(relation, subject.id, valueKey(value)))) relation.known++;
  });
  for (const id of values.terms) entities.push({ id, label: id, aliases: [], statements: [] });
}
