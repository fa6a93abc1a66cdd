// The readers of files. Each may refuse a file, but only with a `UsageError`.
import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { readConstraints } from '../../connectors/files/constraints-file.js';
import { openInput } from '../../connectors/files/input-file.js';
import { readModelFolder, writeModelFolder } from '../../connectors/files/model-folder.js';
import { readRevisionLines } from '../../connectors/files/revision-lines.js';
import { readXmlDump } from '../../connectors/files/xml-dump.js';
import { parseBlock } from '../../connectors/wikidata/dump-lines.js';
import { advance, assertWhole, START } from '../../connectors/wikidata/dump.js';
import { Constraint } from '../../schemas/constraint.js';
import { Entity } from '../../schemas/entity.js';
import type { ModelFiles, ModelSpec } from '../../schemas/model.js';
import { Revision } from '../../schemas/revision.js';
import { decodeModel, encodeModel, hashOfEncoder } from '../../src/core/model/files.js';
import { blankSpec } from '../../src/core/model/profiles.js';
import { assemble } from '../../src/core/model/weights.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { InputItem } from '../../src/core/ports/input.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { inRepository } from '../workspace.js';
import { damaged, damagedBytes, damagedJson, fragments } from './inputs.js';
import { ENTITIES, JSON_PARTS, REVISION } from './record-targets.js';
import { target, unlessRefused, type FuzzTarget } from './target.js';
import { PAGES } from './text-targets.js';

const XML_PARTS = fragments(
  '<¦>¦/>¦</¦<a>¦</a>¦<a/>¦ a="1"¦<page>¦</page>¦<revision/>¦<text>¦</text>¦<mediawiki>¦</mediawiki>¦ deleted="d"',
  '&¦&amp;¦&#0;¦&#xD83D;¦&a;¦<!--¦-->¦<!---->¦<![CDATA[¦]]>¦<?xml ¦?>¦<!DOCTYPE a>¦\r\n',
);
const revisionXml = (id: number, text: string): string =>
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

/** Writes a file, and gives its path. */
type Save = (content: string | Buffer) => string;

function rethrowUnlessRefusal(error: unknown): undefined {
  if (!(error instanceof UsageError)) throw error;
}

/** What came before the end or the refusal. */
async function drain<T>(source: AsyncIterable<T>): Promise<{ items: T[]; refused: boolean }> {
  const items: T[] = [];
  try {
    for await (const item of source) items.push(item);
    return { items, refused: false };
  } catch (error) {
    rethrowUnlessRefusal(error);
    return { items, refused: true };
  }
}

function checkItems(items: InputItem[]): void {
  for (const [at, item] of items.entries()) {
    assert(item.number > (items[at - 1]?.number ?? 0));
    if ('revision' in item) Revision.parse(item.revision);
    else assert.match(item.reason, /^.+$/);
  }
}

type Reader = (bytes: Readable) => AsyncIterable<InputItem>;

/** A reader of bytes must give the same wherever its chunks end. */
function chunkedTarget(
  name: string,
  sample: string,
  parts: string[],
  reader: Reader,
  frames?: string[],
): FuzzTarget {
  const read = (...chunks: (string | Buffer)[]): Promise<{ items: InputItem[] }> =>
    drain(reader(Readable.from(chunks.map((chunk) => Buffer.from(chunk)))));
  async function check([content, at]: [string | Buffer, number]): Promise<void> {
    const bytes = Buffer.from(content);
    const whole = await read(bytes);
    checkItems(whole.items);
    assert.deepEqual(await read(bytes.subarray(0, at), bytes.subarray(at)), whole);
  }
  const texts = damaged([sample], parts);
  const inputs = fc.tuple(fc.oneof(texts, damagedBytes(texts)), fc.noBias(fc.nat(sample.length)));
  return target(name, inputs, check, { read, fragments: parts, frames });
}

function anyFileTarget(saved: Save): FuzzTarget {
  const context = { logger: SILENT, kb: async () => EMPTY_KNOWLEDGE_BASE };
  const read = (content: string | Buffer): Promise<{ items: InputItem[] }> =>
    drain(openInput(saved(content), {}, context).items());
  const [parts, samples] = [
    [...JSON_PARTS, ...XML_PARTS],
    [LINES, XML, ...PAGES.slice(0, 1)],
  ];
  const packed = [gzipSync(LINES), gzipSync(XML), BZIP2];
  const inputs = fc.oneof(
    damaged([...samples, ''], parts),
    damagedBytes(fc.constantFrom(...samples, ...packed)),
  );
  return target('files of any kind', inputs, async (content) => checkItems((await read(content)).items), {
    read,
    fragments: parts,
  });
}

function constraintsTarget(saved: Save): FuzzTarget {
  const read = (content: string): Promise<unknown[] | undefined> =>
    readConstraints(saved(content)).catch(rethrowUnlessRefusal);
  async function check(content: string): Promise<void> {
    for (const constraint of (await read(content)) ?? []) {
      const parsed = Constraint.parse(constraint);
      for (const bound of parsed.type === 'range' ? [parsed.min, parsed.max] : [])
        assert(bound?.type !== 'quantity' || Number.isFinite(Number(bound.amount)), 'a bound is no number');
    }
  }
  const inputs = fc.oneof(
    damagedJson(CONSTRAINTS, ['range', '03/04/1900', '19 BC', '.5', '0b1', '-1e3']),
    damaged([CONSTRAINTS.map((entry) => JSON.stringify(entry)).join('\n')], JSON_PARTS),
  );
  const frames = ['"value-type","classes":[…0]', '"range","min":"…"'].map(
    (rest) => `{"property":"P1","type":${rest}}`,
  );
  return target('constraints files', inputs, check, {
    read,
    fragments: JSON_PARTS,
    frames: ['…', ...frames],
  });
}

function dumpTarget(): FuzzTarget {
  function read(content: string | Buffer): Entity[] {
    const block = parseBlock(Buffer.from(content), { site: 'enwiki', keepsAll: false });
    unlessRefused(UsageError, () => assertWhole('dump', advance('dump', START, block)));
    return block.rows.map(({ json }) => JSON.parse(json) as Entity);
  }
  function check(content: Buffer): void {
    const items = read(content);
    for (const entity of items) Entity.parse(entity);
    if (!content.includes('\uFFFD')) assert.doesNotMatch(JSON.stringify(items), /\uFFFD/);
  }
  const dump = `[\n${ENTITIES.map((entity) => JSON.stringify(entity)).join(',\n')}\n]`;
  return target('Wikidata dumps', damagedBytes(damaged([dump], JSON_PARTS)), check, {
    read,
    fragments: JSON_PARTS,
  });
}

/** Its encoder is never opened, so any bytes will do. */
function tinyModel(): ModelFiles {
  const encoder = Object.fromEntries(
    readdirSync(inRepository('starter/encoder')).map((name) => [name, Buffer.from(name)]),
  );
  const date = { id: 'P1', label: 'date', singleValued: true, roles: ['P2'] };
  const spec: ModelSpec = {
    ...blankSpec('small', hashOfEncoder(encoder)),
    sizes: { words: { rows: 2, width: 2 }, hidden: 2, filters: 2, window: 2, heads: 2 },
    properties: [{ ...date, subject: ['person'], value: ['time'], taught: ['subject'] }],
    roles: [{ id: 'P2', label: 'end', value: ['time'], isString: false }],
  };
  return {
    ...encodeModel(assemble(spec, (_, [rows, columns]) => new Float32Array(rows * columns))),
    encoder,
  };
}

function modelTarget(folder: string): FuzzTarget {
  const model = tinyModel();
  writeModelFolder(folder, model);
  // Or every input below would be refused for the same reason.
  readModelFolder(folder);
  const inputs = fc.oneof(
    fc.tuple(damagedJson([model.spec]), fc.constant(model.weights)),
    fc.tuple(fc.constant(JSON.stringify(model.spec)), damagedBytes(fc.constant(model.weights))),
  );
  return target('model folders', inputs, ([spec, weights]) => {
    writeFileSync(join(folder, 'model.json'), spec);
    writeFileSync(join(folder, 'weights.bin.gz'), weights);
    const files = unlessRefused(UsageError, () => readModelFolder(folder));
    if (files) decodeModel(files);
  });
}

/** They write their inputs in `folder`. */
export function fileTargets(folder: string): FuzzTarget[] {
  const path = join(folder, 'input');
  const saved: Save = (content) => (writeFileSync(path, content), path);
  return [
    chunkedTarget('JSON lines', LINES, JSON_PARTS, readRevisionLines),
    chunkedTarget('XML dumps', XML, XML_PARTS, (bytes) => readXmlDump('dump', bytes, {}, SILENT), [
      '<page>…</page>',
      `<page><title>…</title>${revisionXml(1, '<text/>')}</page>`,
      `<page><title>A</title>${revisionXml(1, '<text>…</text>')}</page>`,
      '<page/>…',
    ]),
    ...[anyFileTarget, constraintsTarget, dumpTarget].map((targetOf) => targetOf(saved)),
    modelTarget(folder),
  ];
}
