// Reads DocRED's documents as plain text with no subject and no knowledge base, and compares what the linker finds
// with their labelled names and facts. `--pronouns N` also prints every Nth pronoun, to be judged.
// Usage: node scripts/bench/plain-text.js [--from N] [--to N] [--pronouns N] DOCRED.json.gz
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { valueKey } from '../../dist/src/facts/identity.js';
import { analysePage, parsePage } from '../../dist/src/pipeline/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../dist/src/ports/knowledge-base.js';
import { parseRevision } from '../../dist/src/text/revision.js';

const PRONOUN = /\b(?:[Hh](?:e|is|im|er)|[Ss]he|[Ii]ts?|[Tt]he(?:y|ir|m))\b/g;

/** DocRED comes in tokens. Places are compared by the count of letters and digits before them, which no spacing moves. */
const size = (text) => text.replace(/[^\p{L}\p{N}]/gu, '').length;
const untokenised = (tokens) =>
  tokens
    .join(' ')
    .replace(/ (?=[,.;:)%]|'s\b|n't\b)|(?<=\() /g, '')
    .replaceAll(' - ', '-');

function valuesByPlace({ sentences }) {
  const values = new Map();
  let offset = 0;
  for (const { text, mentions } of sentences) {
    for (const { start, end, value } of mentions)
      values.set(`${offset + size(text.slice(0, start))} ${size(text.slice(start, end))}`, valueKey(value));
    offset += size(text);
  }
  return values;
}

async function read({ sents, vertexSet }) {
  const text = sents.map(untokenised).join(' ');
  const revision = { source: 'docred', pageId: 1, timestamp: '2019-01-01', format: 'text', text };
  const page = await analysePage(parsePage(parseRevision(JSON.stringify(revision))), EMPTY_KNOWLEDGE_BASE);
  const values = valuesByPlace(page.linked);
  const mentions = vertexSet.flatMap((cluster, entity) =>
    cluster.map(({ sent_id: sentence, pos: [start, end], type }) => {
      const before = [...sents.slice(0, sentence).flat(), ...sents[sentence].slice(0, start)].join('');
      const name = sents[sentence].slice(start, end).join(' ');
      return { entity, type, name, found: values.get(`${size(before)} ${size(name)}`) };
    }),
  );
  return { page, mentions };
}

const counts = {};
function count(measure, right) {
  counts[measure] ??= { right: 0, of: 0 };
  counts[measure].right += Number(right);
  counts[measure].of++;
}

function score({ labels }, { page, mentions }) {
  const names = mentions.filter(({ type }) => type === 'PER' || type === 'ORG');
  for (const [i, a] of names.entries()) {
    count('names found', a.found !== undefined);
    for (const b of names.slice(0, i).filter(({ name }) => name !== a.name)) {
      const joined = a.found !== undefined && a.found === b.found;
      if (joined) count('different spellings joined: precision', a.entity === b.entity);
      if (a.entity === b.entity) count('different spellings joined: recall', joined);
    }
  }
  const pairs = new Set(
    page.views.flatMap(({ subject, candidates: { candidates, referents } }) =>
      candidates.map(({ referent }) => `${subject.id} ${valueKey(referents[referent].value)}`),
    ),
  );
  const keysOf = (list, number) => list.filter(({ entity }) => entity === number).map(({ found }) => found);
  for (const { h, t } of labels.filter(({ h }) => keysOf(names, h).length)) {
    const isCandidate = keysOf(names, h).some((a) => keysOf(mentions, t).some((b) => pairs.has(`${a} ${b}`)));
    count('facts that are candidates', isCandidate);
  }
}

let pronouns = 0;
function showPronouns({ sentences }, every) {
  for (const [i, { text, mentions }] of sentences.entries()) {
    for (const { 0: pronoun, index } of text.matchAll(PRONOUN)) {
      const meant = mentions.find(({ start }) => start === index)?.value.label;
      count(/^[HhSs]/.test(pronoun) ? 'he and she resolved' : 'it and they resolved', meant !== undefined);
      if (++pronouns % every !== 0) continue;
      const earlier = [...new Set([sentences[0], ...sentences.slice(Math.max(0, i - 2), i)])];
      const before = `${i ? earlier.map(({ text }) => text).join(' ') : ''} ${text.slice(0, index)}`;
      console.error(`${before}«${pronoun} = ${meant ?? '?'}»${text.slice(index + pronoun.length)}`);
    }
  }
}

const { values, positionals } = parseArgs({
  options: { from: { type: 'string' }, to: { type: 'string' }, pronouns: { type: 'string' } },
  allowPositionals: true,
});
if (positionals.length !== 1) {
  console.error('Usage: node scripts/bench/plain-text.js [--from N] [--to N] [--pronouns N] DOCRED.json.gz');
  process.exit(2);
}
const documents = JSON.parse(gunzipSync(readFileSync(positionals[0]))).slice(values.from, values.to);
for (const document of documents) {
  const result = await read(document);
  score(document, result);
  showPronouns(result.page.linked, Number(values.pronouns ?? Infinity));
}
for (const [measure, { right, of }] of Object.entries(counts))
  console.log(`${measure}: ${right} of ${of} (${(right / of).toFixed(3)})`);
