// The readers of files. Each may refuse a file, but only with a `UsageError`.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { readConstraints } from '../../dist/connectors/files/constraints-file.js';
import { openInput } from '../../dist/connectors/files/input-file.js';
import { readModelFolder, writeModelFolder } from '../../dist/connectors/files/model-folder.js';
import { readRevisionLines } from '../../dist/connectors/files/revision-lines.js';
import { readXmlDump } from '../../dist/connectors/files/xml-dump.js';
import { readDump } from '../../dist/connectors/wikidata/dump.js';
import { Constraint } from '../../dist/schemas/constraint.js';
import { Entity } from '../../dist/schemas/entity.js';
import { Revision } from '../../dist/schemas/revision.js';
import { decodeModel, encodeModel, hashOfEncoder } from '../../dist/src/core/model/files.js';
import { blankSpec } from '../../dist/src/core/model/profiles.js';
import { assemble } from '../../dist/src/core/model/weights.js';
import { UsageError } from '../../dist/src/core/ports/errors.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../dist/src/core/ports/knowledge-base.js';
import { SILENT } from '../../dist/src/core/ports/logger.js';
import { damaged, damagedBytes, damagedJson, fragments } from './inputs.js';
import { ENTITIES, JSON_PARTS, REVISION } from './record-targets.js';
import { PAGES, unlessRefused } from './text-targets.js';

const XML_PARTS = fragments(
  '<¦>¦/>¦</¦<a>¦</a>¦<a/>¦ a="1"¦<page>¦</page>¦<revision/>¦<text>¦</text>¦<mediawiki>¦</mediawiki>¦ deleted="d"',
  '&¦&amp;¦&#0;¦&#xD83D;¦&a;¦<!--¦-->¦<!---->¦<![CDATA[¦]]>¦<?xml ¦?>¦<!DOCTYPE a>¦\r\n',
);
const revisionXml = (id, text) =>
  `<revision><id>${id}</id><timestamp>2024-01-0${id}</timestamp>${text}</revision>`;
const XML =
  '<mediawiki><siteinfo><dbname>w</dbname><base>https://wiki.example/wiki/A</base></siteinfo>\n' +
  `<page><title>Hölm</title><ns>0</ns><id>1</id>${revisionXml(1, '<text>A &amp; 🚢\r\nleft.</text>')}\n` +
  `${revisionXml(2, '<text deleted="deleted"/>')}${revisionXml(3, '<text bytes="0"/>')}</page></mediawiki>\n`;
const LINES = `${JSON.stringify(REVISION)}\r\n\n${JSON.stringify({ ...REVISION, title: 'Hölm 🚢' })}\n`;
/** "Holm left.\n", twice over as two streams. */
const BZIP2 = Buffer.from(
  '425a6839314159265359674b0a18000001d580001040010040030684002000220686210030b2c23cc27e2ee48a70a120ce961430'.repeat(
    2,
  ),
  'hex',
);
const CONSTRAINTS = [
  { property: 'P1', type: 'range', min: 0, max: '31 January 1900', strength: 5 },
  { property: 'P1', type: 'value-type', classes: ['Q1'], relation: 'either', exceptions: ['Q2'] },
  { property: 'P1', type: 'start-before-end', end: 'P2', strength: 'hard' },
];

const folder = mkdtempSync(join(tmpdir(), 'factstream-fuzz-'));
export const removeScratch = () => rmSync(folder, { recursive: true, force: true });

function saved(content, name = 'input') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function rethrowUnlessRefusal(error) {
  if (!(error instanceof UsageError)) throw error;
}

/** What came before the end or the refusal. */
async function drain(source) {
  const items = [];
  try {
    for await (const item of source) items.push(item);
    return { items, refused: false };
  } catch (error) {
    rethrowUnlessRefusal(error);
    return { items, refused: true };
  }
}

function checkItems({ items }) {
  for (const [at, { number, revision, reason }] of items.entries()) {
    assert(number > (items[at - 1]?.number ?? 0));
    if (revision) Revision.parse(revision);
    else assert.match(reason, /^.+$/);
  }
}

/** A reader of bytes must give the same wherever its chunks end. */
function chunkedTarget(name, sample, parts, reader, frames) {
  const read = (...chunks) => drain(reader(Readable.from(chunks.map((chunk) => Buffer.from(chunk)))));
  const texts = damaged([sample], parts);
  return {
    name,
    inputs: fc.tuple(fc.oneof(texts, damagedBytes(texts)), fc.noBias(fc.nat(sample.length))),
    async check([content, at]) {
      const bytes = Buffer.from(content);
      const [whole, cut] = [await read(bytes), await read(bytes.subarray(0, at), bytes.subarray(at))];
      checkItems(whole);
      assert.deepEqual(cut, whole);
    },
    read,
    fragments: parts,
    frames,
  };
}

const context = { logger: SILENT, kb: async () => EMPTY_KNOWLEDGE_BASE };
const readAnyFile = (content) => drain(openInput(saved(content), {}, context).items());
const readConstraintsFile = (content) => readConstraints(saved(content)).catch(rethrowUnlessRefusal);
const readEntities = (content) => drain(readDump(saved(content), 'enwiki'));

/** Its encoder is never opened, so any bytes will do. */
function tinyModel() {
  const names = readdirSync(new URL('../../starter/encoder', import.meta.url));
  const encoder = Object.fromEntries(names.map((name) => [name, Buffer.from(name)]));
  const known = { id: 'P1', label: 'date', subject: ['person'], value: ['time'], singleValued: true };
  const spec = {
    ...blankSpec('small', hashOfEncoder(encoder)),
    sizes: { words: { rows: 2, width: 2 }, hidden: 2, filters: 2, window: 2, heads: 2 },
    properties: [{ ...known, taught: ['subject'], roles: ['P2'] }],
    roles: [{ id: 'P2', label: 'end', value: ['time'], isString: false }],
  };
  return {
    ...encodeModel(assemble(spec, (_, [rows, columns]) => new Float32Array(rows * columns))),
    encoder,
  };
}
const MODEL = tinyModel();
writeModelFolder(folder, MODEL);
// Or every input below would be refused for the same reason.
readModelFolder(folder);

export const FILE_TARGETS = [
  chunkedTarget('JSON lines', LINES, JSON_PARTS, readRevisionLines),
  chunkedTarget('XML dumps', XML, XML_PARTS, (bytes) => readXmlDump('dump', bytes, {}, SILENT), [
    '<page>…</page>',
    `<page><title>…</title>${revisionXml(1, '<text/>')}</page>`,
    `<page><title>A</title>${revisionXml(1, '<text>…</text>')}</page>`,
    '<page/>…',
  ]),
  {
    name: 'files of any kind',
    inputs: fc.oneof(
      damaged([LINES, XML, PAGES[0], ''], [...JSON_PARTS, ...XML_PARTS]),
      damagedBytes(fc.constantFrom(LINES, XML, PAGES[0], gzipSync(LINES), gzipSync(XML), BZIP2)),
    ),
    check: async (content) => checkItems(await readAnyFile(content)),
    read: readAnyFile,
    fragments: [...JSON_PARTS, ...XML_PARTS],
  },
  {
    name: 'constraints files',
    inputs: fc.oneof(
      damagedJson(CONSTRAINTS, ['range', '03/04/1900', '19 BC', '.5', '0b1', '-1e3']),
      damaged([CONSTRAINTS.map((entry) => JSON.stringify(entry)).join('\n')], JSON_PARTS),
    ),
    async check(content) {
      for (const constraint of (await readConstraintsFile(content)) ?? []) {
        const { min, max } = Constraint.parse(constraint);
        for (const bound of [min, max])
          assert(Number.isFinite(Number(bound?.amount ?? 0)), 'a bound is no number');
      }
    },
    read: readConstraintsFile,
    fragments: JSON_PARTS,
    frames: [
      '…',
      '{"property":"P1","type":"value-type","classes":[…0]}',
      '{"property":"P1","type":"range","min":"…"}',
    ],
  },
  {
    name: 'Wikidata dumps',
    inputs: damagedBytes(
      damaged([`[\n${ENTITIES.map((entity) => JSON.stringify(entity)).join(',\n')}\n]`], JSON_PARTS),
    ),
    async check(content) {
      const { items } = await readEntities(content);
      for (const entity of items) Entity.parse(entity);
      if (!content.includes('\uFFFD')) assert.doesNotMatch(JSON.stringify(items), /\uFFFD/);
    },
    read: readEntities,
    fragments: JSON_PARTS,
  },
  {
    name: 'model folders',
    inputs: fc.oneof(
      fc.tuple(damagedJson([MODEL.spec]), fc.constant(MODEL.weights)),
      fc.tuple(fc.constant(JSON.stringify(MODEL.spec)), damagedBytes(fc.constant(MODEL.weights))),
    ),
    check([spec, weights]) {
      saved(spec, 'model.json');
      saved(weights, 'weights.bin.gz');
      const model = unlessRefused(UsageError, () => readModelFolder(folder));
      if (model) decodeModel(model);
    },
  },
];
