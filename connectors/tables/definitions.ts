import { isDeepStrictEqual } from 'node:util';
import type { Entity } from '../../schemas/entity.js';
import { isLocal } from '../../src/core/identity.js';
import type { Relation } from '../../src/core/ports/knowledge-base.js';
import { hasLegalForm } from '../../src/lang/en/names.js';
import { optionalCell, thingKind, valueKind, wikidataId, yesOrNo } from './cells.js';
import { eachRow, RowError, type Columns, type Row, type Sheet } from './sheet.js';

export const ENTITY_COLUMNS: Columns = {
  required: ['id', 'name'],
  optional: ['aliases', 'kind', 'wikidata'],
};
export const RELATION_COLUMNS: Columns = {
  required: ['id'],
  optional: ['label', 'subject kind', 'object kind', 'single', 'symmetric', 'wikidata'],
};

const LONGEST_ID = 512;

export interface OwnEntity extends Entity {
  /** The Wikidata item that it is. */
  item?: string;
}

/** A row may be repeated. Two different ones may share neither an id nor what they equal in Wikidata. */
function definitions<T>(
  sheet: Sheet,
  letter: 'Q' | 'P',
  read: (row: Row, id: string, equal?: string) => T,
): T[] {
  const [byId, byEqual] = [new Map<string, Row>(), new Map<string, Row>()];
  const defined: T[] = [];
  eachRow(sheet, (row) => {
    const [id, equal] = [row.cells.get('id')!, wikidataId(row, letter)];
    const [earlier, twin] = [byId.get(id), byEqual.get(equal ?? '')];
    if (earlier && isDeepStrictEqual(earlier.cells, row.cells)) return;
    if (earlier) throw new RowError(`line ${earlier.line} has the id "${id}" too`);
    if (twin) throw new RowError(`line ${twin.line} is ${equal} too: make them one row`);
    if (isLocal(id) || id.length > LONGEST_ID)
      throw new RowError(`an id may neither start with "local:" nor have over ${LONGEST_ID} characters`);
    byId.set(id, row);
    if (equal) byEqual.set(equal, row);
    defined.push(read(row, id, equal));
  });
  return defined;
}

export function readEntities(sheet: Sheet): OwnEntity[] {
  return definitions(sheet, 'Q', (row, id, item) => {
    const label = row.cells.get('name')!;
    const aliases = (optionalCell(row, 'aliases') ?? '').split('|').map((alias) => alias.trim());
    const kind = thingKind(row, 'kind') ?? (hasLegalForm(label) ? 'organization' : undefined);
    return { id, label, aliases: aliases.filter(Boolean), kind, item, statements: [] };
  });
}

export function readRelations(sheet: Sheet): Relation[] {
  return definitions(sheet, 'P', (row, id, property = id) => {
    const [subject, value] = [thingKind(row, 'subject kind'), valueKind(row, 'object kind')];
    const symmetric = yesOrNo(row, 'symmetric');
    if (symmetric && (value === 'time' || value === 'quantity' || (subject && value && subject !== value)))
      throw new RowError('a symmetric relation needs the same subject kind and object kind');
    const [label, single] = [optionalCell(row, 'label'), yesOrNo(row, 'single')];
    return { id, property, label, subject, value, single, symmetric, known: 0 };
  });
}
