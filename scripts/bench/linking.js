// Strips articles of their links, reads them as plain text with no subject, and counts how many links come back.
// Usage: node scripts/bench/linking.js [--every N] --wikidata DUMP REVISIONS
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openInput } from '../../dist/connectors/files/input-file.js';
import { openDumpIndex } from '../../dist/connectors/wikidata/dump-index.js';
import { isLocal } from '../../dist/src/facts/identity.js';
import { linkPage } from '../../dist/src/linking/link-page.js';
import { parsePage } from '../../dist/src/pipeline/page-steps.js';
import { SILENT } from '../../dist/src/ports/logger.js';

const { values, positionals } = parseArgs({
  options: { every: { type: 'string', default: '1' }, wikidata: { type: 'string' } },
  allowPositionals: true,
});
if (positionals.length !== 1 || !values.wikidata) {
  console.error('Usage: node scripts/bench/linking.js [--every N] --wikidata DUMP REVISIONS');
  process.exit(2);
}

const totals = { pages: 0, links: 0, linked: 0, right: 0 };

async function score({ page, prose }, kb) {
  const targets = await kb.itemsByTitle(
    prose.sentences.flatMap(({ links }) => links.map(({ title }) => title)),
  );
  const sentences = prose.sentences.map((sentence) => ({ ...sentence, links: [], bold: [] }));
  const linked = await linkPage({ ...page, title: undefined }, { v: 1, format: 'text', sentences }, kb);
  totals.pages++;
  for (const [i, { text, links }] of prose.sentences.entries()) {
    for (const link of links.filter(
      ({ start, title }) => targets.has(title) && /\p{Lu}/u.test(text[start]),
    )) {
      const { id } =
        linked.sentences[i].mentions.find(({ start, end }) => start === link.start && end === link.end)
          ?.value ?? {};
      totals.links++;
      totals.linked += Number(id !== undefined && !isLocal(id));
      totals.right += Number(id === targets.get(link.title));
    }
  }
}

const folder = mkdtempSync(join(tmpdir(), 'factstream-linking-'));
try {
  const kb = await openDumpIndex(values.wikidata, folder);
  for await (const { number, revision } of openInput(positionals[0], {}, { logger: SILENT }).items()) {
    const parsed = revision && number % Number(values.every) === 0 ? parsePage(revision) : undefined;
    if (parsed?.prose) await score(parsed, kb);
  }
  await kb.close();
} finally {
  rmSync(folder, { recursive: true });
}
console.log(
  JSON.stringify({ ...totals, precision: totals.right / totals.linked, recall: totals.right / totals.links }),
);
