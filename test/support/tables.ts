import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTables } from '../../connectors/tables/read-tables.js';
import { TablesBase } from '../../connectors/tables/tables-base.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { scratchFolder } from './scratch.js';

type Files = Partial<Record<'entities' | 'facts' | 'relations', string | Buffer>>;

export const ENTITIES =
  'id,name,aliases,kind\nhalm,Halm AB,HR|Halm Robotics,\nnordvik,Nordvik Group,,\nruna,Runa Holm,,person\nlunsby,Lunsby,,place';
export const FACTS = 'subject,relation,object';

export function tablesFolder(files: Files, folder = scratchFolder()) {
  for (const [name, content] of Object.entries({ entities: ENTITIES, facts: FACTS, ...files }))
    writeFileSync(join(folder, `${name}.csv`), content);
  return folder;
}

export const tablesOf = (files: Files) => readTables(tablesFolder(files), SILENT);

export const tablesBase = (files: Files, behind = EMPTY_KNOWLEDGE_BASE) =>
  new TablesBase(tablesOf(files), behind);
