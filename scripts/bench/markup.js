// How much markup the reader leaves in sentences, and how much prose it loses to keep it out.
// Usage: node scripts/bench/markup.js [--show] REVISIONS...
import { parseArgs } from 'node:util';
import { openInput } from '../../dist/connectors/files/input-file.js';
import { SILENT } from '../../dist/src/core/ports/logger.js';
import { paragraphsOf, readProse } from '../../dist/src/parse/prose.js';
import { splitSentences } from '../../dist/src/parse/sentences.js';
import { residueIn } from './residue.js';

const TARGET = 0.001;
const TEMPLATE = /\{\{\s*([^{}|:<\n]{1,60})(?=[|:}])/g;
const TAG = /⟦([^⟦⟧]*)⟧/g;

const sentencesOf = (revision) => paragraphsOf(revision).flatMap(({ body }) => splitSentences(body));

/** Writes each template's name before it, and reads the page again to see which stand at a gap in a sentence. */
function unknownTemplates(revision) {
  const text = revision.text.replace(TEMPLATE, (call, name) => `⟦${name.trim().toLowerCase()}⟧${call}`);
  return paragraphsOf({ ...revision, text }).flatMap(({ body: { text, gaps } }) =>
    [...text.matchAll(TAG)].flatMap(({ 0: tag, 1: name, index }) =>
      gaps.includes(index + tag.length) && /[\p{L}\p{N},(] ?$/u.test(text.slice(0, index).slice(-2))
        ? [name]
        : [],
    ),
  );
}

function commonest(names) {
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries([...counts].sort((a, b) => b[1] - a[1]).slice(0, 15));
}

async function measure(path, show) {
  const totals = { pages: 0, crashes: 0, sentences: 0, withMarkup: 0, dropped: 0, incomplete: 0 };
  const [residue, unknown] = [[], []];
  for await (const { revision, reason, line } of openInput(path, {}, { logger: SILENT }).items()) {
    totals.pages++;
    try {
      if (!revision) throw new Error(reason);
      const { sentences } = readProse(revision);
      const kept = new Set(sentences.map(({ text }) => text));
      const dropped = sentencesOf(revision).filter(({ text }) => !kept.has(text));
      totals.sentences += sentences.length;
      totals.dropped += dropped.length;
      for (const { text } of dropped) show('dropped', revision.title, text);
      for (const { text, incomplete } of sentences) {
        const kind = residueIn(text);
        if (kind) residue.push(kind);
        if (incomplete) totals.incomplete++;
        if (kind || incomplete) show(kind ?? 'incomplete', revision.title, text);
      }
      if (revision.format === 'wikitext') unknown.push(...unknownTemplates(revision));
    } catch (error) {
      totals.crashes++;
      console.error(`${path}:${line}: ${error.message}`);
    }
  }
  totals.withMarkup = residue.length;
  const share = totals.withMarkup / (totals.sentences || 1);
  return { path, ...totals, share, residue: commonest(residue), unknownTemplates: commonest(unknown) };
}

const { values, positionals } = parseArgs({ options: { show: { type: 'boolean' } }, allowPositionals: true });
if (!positionals.length) {
  console.error('Usage: node scripts/bench/markup.js [--show] REVISIONS...');
  process.exit(2);
}
const show = (...fields) => values.show && console.error(fields.join('\t'));
for (const path of positionals) {
  const report = await measure(path, show);
  console.log(JSON.stringify(report));
  if (report.crashes || report.share >= TARGET) process.exitCode = 1;
}
