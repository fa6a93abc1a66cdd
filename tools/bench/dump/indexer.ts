// Indexes a dump in a folder, in a process that can be timed and killed.
import { openDumpIndex } from '../../../connectors/wikidata/dump-index.js';
import { SILENT } from '../../../src/core/ports/logger.js';

const [dump = '', folder = ''] = process.argv.slice(2);
await (await openDumpIndex(dump, folder, { logger: { ...SILENT, info: console.log } })).close();
console.log(`Peak memory: ${process.resourceUsage().maxRSS} KiB`);
