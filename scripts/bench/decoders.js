// Extracts each page's newest revision with every decoder, writes OUT/DECODER.jsonl, and prints violations and times.
// Usage: node scripts/bench/decoders.js MODEL DUMP REVISIONS OUT
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readModelFolder } from '../../dist/connectors/files/model-folder.js';
import { Tensors } from '../../dist/connectors/tensors/index.js';
import { openDumpIndex } from '../../dist/connectors/wikidata/dump-index.js';
import { DECODER_NAMES } from '../../dist/schemas/decoder.js';
import { readPageFile } from '../../dist/src/app/cli/page-file.js';
import { newestPages } from '../../dist/src/app/extract.js';
import { findFacts } from '../../dist/src/decode/find-facts.js';
import { readPage } from '../../dist/src/graph/page-steps.js';
import { SILENT } from '../../dist/src/core/ports/logger.js';

const [folder, dump, revisions, out] = process.argv.slice(2);
if (!out) {
  console.error('Usage: node scripts/bench/decoders.js MODEL DUMP REVISIONS OUT');
  process.exit(2);
}

mkdirSync(out, { recursive: true });
const [model, kb, tensors] = [
  readModelFolder(folder),
  await openDumpIndex(dump, out),
  new Tensors('auto', SILENT),
];
const runs = DECODER_NAMES.map((method) => ({
  method,
  spec: { ...model.spec, decoder: { ...model.spec.decoder, method } },
  facts: [],
  ms: 0,
}));
let [pages, readingMs] = [0, 0];

for await (const parsed of newestPages(
  readPageFile(revisions, {}, { logger: { ...SILENT, warn: console.error } }),
)) {
  let started = performance.now();
  const { document } = await readPage(parsed, model, { reader: tensors, kb });
  readingMs += performance.now() - started;
  pages++;
  for (const run of runs) {
    started = performance.now();
    for (const fact of await findFacts(document, run.spec, kb)) run.facts.push(fact);
    run.ms += performance.now() - started;
  }
}
await Promise.all([tensors.close(), kb.close()]);

for (const { method, facts, ms } of runs) {
  writeFileSync(join(out, `${method}.jsonl`), facts.map((fact) => `${JSON.stringify(fact)}\n`).join(''));
  const violating = facts.filter(({ violations }) => violations.length).length;
  console.log({
    method,
    facts: facts.length,
    violating,
    decodingMs: ms / pages,
    linkingAndReadingMs: readingMs / pages,
  });
}
