// The parsers of text.
import assert from 'node:assert/strict';
import { execaSync } from 'execa';
import fc from 'fast-check';
import { Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import { Value } from '../../schemas/value.js';
import { checkReadOnly } from '../../src/graph/read-only.js';
import { BadMessageError, UsageError } from '../../src/core/ports/errors.js';
import { readProse } from '../../src/parse/prose.js';
import { findQuantities } from '../../src/lang/en/quantities.js';
import { findTimes } from '../../src/lang/en/times.js';
import { normalizeTimestamp } from '../../src/parse/timestamp.js';
import { LIBRARY_TEMPLATES } from '../../src/parse/wikitext/library.js';
import type { Span } from '../../src/core/span.js';
import { sampleLines } from '../workspace.js';
import { damaged, fragments, soup } from './inputs.js';
import { target, unlessRefused, type FuzzPlan, type FuzzTarget } from './target.js';

const PROSE =
  'He was¦Roos¦ left¦. ¦? ¦。¦St. ¦J. ¦U.S. ¦(¦)¦;¦,¦12¦\n\n¦==¦ == A ==¦\n== Notes ==\n¦[1]¦[edit]¦* ';
const WIKITEXT = fragments(
  PROSE,
  "{{¦}}¦{{{¦[[¦]]¦[¦]¦|¦''¦'''¦=¦\n{|¦\n|}¦\n*¦\n:¦[[A b]]¦[[A|¦File:¦[http://a ¦__TOC__¦\n\n¦\n\n",
  '<ref>¦</ref>¦<ref name=a>¦<ref name=a/>¦<ref ¦<references>¦</references>¦<nowiki>¦</nowiki>¦<math>¦<!--¦-->¦<b ¦>¦<sup>',
  '&nbsp;¦&#xFDD0;¦&#x100000;¦&#10;¦&lt;ref ¦\uFDD1¦\uFDE0¦\u{100000}¦\u200B',
  '{{nowrap|¦{{ushr|¦{{convert|¦{{sfn|¦{{railgauge|1¦{{as of|¦{{ill|¦{{usd|¦{{x}}¦{{cn}}¦1=',
);
const NUMBERS = fragments(
  '0¦1¦12¦31¦99¦1582¦1961¦000¦,¦.¦-¦–¦/¦:¦ ¦ ¦ ¦ to ¦May¦February¦Sept.¦ BC¦AD ¦th¦ century¦s¦in ¦(¦)',
  '$¦US$¦ million¦bn¦ km¦%¦−¦[O.S. 3 May]',
);
const MOMENTS = fragments('2024¦0000¦9999¦-¦/¦03¦25¦00¦13¦60¦T¦:¦.¦Z¦+¦ PM¦ AM¦ GMT¦Mon, ¦March');
const CYPHER = fragments(
  "MATCH (n) ¦RETURN ¦CALL ¦CALL x ¦LOAD ¦ CSV ¦AS ¦a¦a.¦db.labels¦(¦)¦{¦=¦;¦'¦\\'¦\\\"¦`¦/*¦/* ¦*/¦//¦$",
);
const ARGUMENTS = ['', '0', '-1', '2', '1961', '999999999', '1e9', 'A', '[[A]]', "'''A'''", 'a=1', 'text=A'];

export const TIME = /^[+-]\d+-(0\d|1[0-2])-([0-2]\d|3[01])T/;
export const PAGES = sampleLines('revisions.jsonl').map((line) => (JSON.parse(line) as Revision).text);

const proseOf = (content: Pick<Revision, 'format' | 'text' | 'mentions'>): Prose =>
  readProse({ source: 'w', pageId: '1', revisionId: '1', timestamp: '', kind: 'edit', ...content });

export const readWikitext = (text: string): Prose | undefined =>
  unlessRefused(BadMessageError, () => proseOf({ format: 'wikitext', text }));
const wikitexts = fc.oneof(soup(WIKITEXT), damaged(PAGES, WIKITEXT));

const READ_AFRESH = `
  import { json } from 'node:stream/consumers';
  import { readWikitext } from ${JSON.stringify(import.meta.url)};
  console.log(JSON.stringify((await json(process.stdin)).reverse().map(readWikitext).reverse()));`;

/** A page must read the same after the pages before it as in a new process that starts from the other end. */
export function checkWarmAgainstCold({ seed, runs }: FuzzPlan): void {
  const pages = fc.sample(wikitexts, { seed, numRuns: runs });
  const afresh = execaSync({ input: JSON.stringify(pages), maxBuffer: 2 ** 29 });
  const cold = JSON.parse(
    afresh`${process.execPath} --input-type=module -e ${READ_AFRESH}`.stdout,
  ) as unknown[];
  pages.forEach((page, at) => assert.deepEqual(readWikitext(page) ?? null, cold[at], JSON.stringify(page)));
}

function checkSpans(text: string, spans: Span[]): void {
  for (const { start, end } of spans)
    assert(0 <= start && start < end && end <= text.length, 'a span is out of bounds');
}

function checkProse(prose: Prose): void {
  for (const { text, links, bold, citations = [] } of Prose.parse(prose).sentences) {
    assert.equal(text, text.trim().replace(/\s+/g, ' '));
    checkSpans(text, [...links, ...bold]);
    for (const number of citations) assert(prose.citations?.[number]);
  }
}

function checkWikitext(text: string): void {
  const prose = readWikitext(`<b>\n\n${text}`);
  // A tag that is never closed shows nothing either, but has the whole page read as one piece.
  assert.deepEqual(prose, readWikitext(`<hiero>\n\n${text}`));
  if (!prose) return;
  checkProse(prose);
  const shown = prose.sentences.map((sentence) => sentence.text).join(' ');
  assert.doesNotMatch(shown, /\{\{|\}\}|\[\[|\]\]|[\uFDD0-\uFDD7\u{100000}-\u{10270F}]/u);
  assert(shown.length <= 20 * text.length, 'the text has multiplied');
}

function valuesTarget(name: string, read: (text: string) => (Span & { value: Value })[]): FuzzTarget {
  function check(text: string): void {
    const found = read(text);
    checkSpans(text, found);
    for (const [at, { start, value }] of found.entries()) {
      assert(start >= (found[at - 1]?.end ?? 0), 'two values overlap');
      Value.parse(value);
      if (value.type === 'time') assert.match(value.time, TIME);
      else assert(value.type === 'quantity' && /^[+-]\d+(\.\d+)?$/.test(value.amount));
    }
  }
  return target(name, soup(NUMBERS, 16), check, { read, fragments: NUMBERS });
}

const readMoment = (text: string): string | undefined =>
  unlessRefused(BadMessageError, () => normalizeTimestamp(text));

function checkMoment(text: string): void {
  const moment = readMoment(text);
  if (moment === undefined) return;
  assert.match(moment, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
  assert.equal(readMoment(moment), moment);
}

const readCypher = (text: string): string | undefined => unlessRefused(UsageError, () => checkReadOnly(text));

function checkCypher(text: string): void {
  const checked = readCypher(`RETURN ${text}`);
  if (checked === undefined) return;
  assert.equal(readCypher(checked), checked);
  for (const tail of ['; COMMIT', 'LOAD FROM "a"', 'CALL read_csv("a")'])
    assert.equal(readCypher(`${checked}\nWITH 1 AS b ${tail}`), undefined);
}

const templates = fc
  .tuple(fc.constantFrom(...LIBRARY_TEMPLATES), fc.array(fc.constantFrom(...ARGUMENTS), { maxLength: 4 }))
  .map(([name, args]) => `It was {{${[name, ...args].join('|')}}} there.`);
const mention = fc
  .tuple(fc.nat(60), fc.nat(20))
  .map(([start, size]) => ({ start, end: start + size, id: 'Q1' }));
const texts = fc.record({ text: soup(fragments(PROSE)), mentions: fc.array(mention, { maxLength: 4 }) });
const STAMPS = ['2024-03-25T12:20:30.5+02:00', 'Mon, 25 Mar 2024 1:20 PM', '25/03/2024', '20240325102030'];

export const TEXT_TARGETS = [
  target('wikitext', wikitexts, checkWikitext, {
    read: readWikitext,
    fragments: WIKITEXT,
    frames: '…¦He was (…).¦{{nowrap|…}}¦{{…}}¦[[A|…]]¦It is.<ref>…</ref>¦<ref …>¦== … ==¦* ….'.split('¦'),
  }),
  target('templates', templates, checkWikitext),
  target('plain text and sentences', texts, (given) => checkProse(proseOf({ format: 'text', ...given })), {
    read: (text) => proseOf({ format: 'text', text }),
    fragments: fragments(PROSE),
  }),
  valuesTarget('times', findTimes),
  valuesTarget('quantities', findQuantities),
  target('timestamps', damaged(STAMPS, MOMENTS), checkMoment, {
    read: readMoment,
    fragments: MOMENTS,
    frames: ['…', '2024-03-25T12:20:30.…!'],
  }),
  target('read-only Cypher', soup(CYPHER, 12), checkCypher, {
    read: readCypher,
    fragments: CYPHER,
    frames: ['RETURN …', "RETURN '…"],
  }),
];
