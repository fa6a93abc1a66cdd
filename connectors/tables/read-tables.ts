import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Relation } from '../../src/core/ports/knowledge-base.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { isFolder } from '../files/records.js';
import {
  ENTITY_COLUMNS,
  readEntities,
  readRelations,
  RELATION_COLUMNS,
  type OwnEntity,
} from './definitions.js';
import { FACT_COLUMNS, readFacts } from './facts.js';
import { readSheet, type Columns, type Sheet } from './sheet.js';

/** A user's own knowledge base. */
export interface Tables {
  entities: OwnEntity[];
  relations: Relation[];
}

/** The tables that a folder has, by their names in lower case. */
export function tableFiles(folder: string): Map<string, string> {
  const names = isFolder(folder) ? readdirSync(folder).sort() : [];
  const tables = names.filter((name) => /^(?:entities|facts|relations)\.csv$/i.test(name));
  return new Map(tables.map((name) => [name.toLowerCase(), join(folder, name)]));
}

/** Reads a `--kb` folder whole, or throws `UsageError`: to pass over a wrong row would retract the facts that rest on it. */
export function readTables(folder: string, logger: Logger): Tables {
  if (!isFolder(folder))
    throw new UsageError(`${folder} is no folder: --kb takes the one that holds entities.csv and facts.csv`);
  const files = tableFiles(folder);
  const needed = (file: string): string => {
    const path = files.get(file);
    if (!path) throw new UsageError(`${folder} has no ${file}: save that sheet as CSV under this name`);
    return path;
  };
  const definitions = (path: string, columns: Columns): Sheet => {
    const sheet = readSheet(path, columns);
    if (sheet.otherColumns.length)
      logger.info(`Of ${path}, these columns are not read: ${sheet.otherColumns.join(', ')}`);
    return sheet;
  };

  const entities = readEntities(definitions(needed('entities.csv'), ENTITY_COLUMNS));
  const declared = files.get('relations.csv');
  const relations = declared ? readRelations(definitions(declared, RELATION_COLUMNS)) : [];
  readFacts(readSheet(needed('facts.csv'), FACT_COLUMNS), entities, relations);
  return { entities, relations };
}
