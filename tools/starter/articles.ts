/** Labels the windows of whole articles by their items' statements, for `recipe/corpora/articles.py`. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { openDumpIndex } from '../../connectors/wikidata/dump-index.js';
import type { Revision } from '../../schemas/revision.js';
import { Tokenizer } from '../../src/encode/tokenizer.js';
import { articleOf } from './articles/article.js';
import { newestRevisions } from './articles/revisions.js';
import { rowsOf, type Row } from './articles/rows.js';
import { select } from './articles/selection.js';
import { splitOf } from './articles/split.js';

const PIECES = 1_300_000;

async function labelled(revisions: Revision[], dump: string, tokenizer: Tokenizer): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'factstream-articles-'));
  try {
    const kb = await openDumpIndex(dump, folder);
    const rows: Row[] = [];
    for (const revision of revisions.filter(({ title = '' }) => splitOf(title) !== 'left-out')) {
      const article = await articleOf(revision, kb);
      if (article) rows.push(...rowsOf(article, tokenizer));
    }
    await kb.close();
    return rows;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const [revisions, dump, vocabulary, output] = process.argv.slice(2);
if (revisions && dump && vocabulary && output) {
  const tokenizer = new Tokenizer(readFileSync(vocabulary, 'utf8').split('\n'));
  const rows = select(await labelled(await newestRevisions(revisions), dump, tokenizer), PIECES);
  writeFileSync(output, gzipSync(rows.map((row) => `${JSON.stringify(row)}\n`).join('')));
} else {
  console.error('Usage: node dist/tools/starter/articles.js REVISIONS DUMP VOCABULARY OUTPUT.jsonl.gz');
  process.exitCode = 2;
}
