// The parsers of text. A target's `check` throws if a property fails, and `read` is what `growth.js` times.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Prose } from '../../dist/schemas/prose.js';
import { Value } from '../../dist/schemas/value.js';
import { checkReadOnly } from '../../dist/src/graph/read-only.js';
import { BadMessageError, UsageError } from '../../dist/src/core/ports/errors.js';
import { readProse } from '../../dist/src/parse/prose.js';
import { findQuantities } from '../../dist/src/lang/en/quantities.js';
import { findTimes } from '../../dist/src/lang/en/times.js';
import { normalizeTimestamp } from '../../dist/src/parse/timestamp.js';
import { LIBRARY_TEMPLATES } from '../../dist/src/parse/wikitext/library.js';
import { damaged, fragments, sampleLines, soup } from './inputs.js';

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

export const PAGES = sampleLines('revisions.jsonl').map((line) => JSON.parse(line).text);

/** What `read` gives, or undefined if it refuses with the error that it declares. */
export function unlessRefused(Refusal, read) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

export const readWikitext = (text) =>
  unlessRefused(BadMessageError, () => readProse({ format: 'wikitext', text }));
export const wikitexts = fc.oneof(soup(WIKITEXT), damaged(PAGES, WIKITEXT));

function checkSpans(text, spans) {
  for (const { start, end } of spans)
    assert(0 <= start && start < end && end <= text.length, 'a span is out of bounds');
}

function checkProse(prose) {
  for (const { text, links, bold, citations = [] } of Prose.parse(prose).sentences) {
    assert.equal(text, text.trim().replace(/\s+/g, ' '));
    checkSpans(text, [...links, ...bold]);
    for (const number of citations) assert(prose.citations[number]);
  }
}

function checkWikitext(text) {
  const prose = readWikitext(`<b>\n\n${text}`);
  // A tag that is never closed shows nothing either, but has the whole page read as one piece.
  assert.deepEqual(prose, readWikitext(`<hiero>\n\n${text}`));
  if (!prose) return;
  checkProse(prose);
  const shown = prose.sentences.map((sentence) => sentence.text).join(' ');
  assert.doesNotMatch(shown, /\{\{|\}\}|\[\[|\]\]|[\uFDD0-\uFDD7\u{100000}-\u{10270F}]/u);
  assert(shown.length <= 20 * text.length, 'the text has multiplied');
}

const valuesTarget = (name, find) => ({
  name,
  inputs: soup(NUMBERS, 16),
  check(text) {
    const found = find(text);
    checkSpans(text, found);
    for (const [at, { start, value }] of found.entries()) {
      assert(start >= (found[at - 1]?.end ?? 0), 'two values overlap');
      Value.parse(value);
      if (value.type === 'quantity') assert.match(value.amount, /^[+-]\d+(\.\d+)?$/);
      else assert.match(value.time, /^[+-]\d+-(0\d|1[0-2])-([0-2]\d|3[01])T/);
    }
  },
  read: find,
  fragments: NUMBERS,
});

const mentions = fc.array(fc.tuple(fc.nat(60), fc.nat(20)), { maxLength: 4 });
const readMoment = (text) => unlessRefused(BadMessageError, () => normalizeTimestamp(text));
const readCypher = (text) => unlessRefused(UsageError, () => checkReadOnly(text));

export const TEXT_TARGETS = [
  {
    name: 'wikitext',
    inputs: wikitexts,
    check: checkWikitext,
    read: readWikitext,
    fragments: WIKITEXT,
    frames: [
      '…',
      'He was (…).',
      '{{nowrap|…}}',
      '{{…}}',
      '[[A|…]]',
      'It is.<ref>…</ref>',
      '<ref …>',
      '== … ==',
      '* ….',
    ],
  },
  {
    name: 'templates',
    inputs: fc
      .tuple(fc.constantFrom(...LIBRARY_TEMPLATES), fc.array(fc.constantFrom(...ARGUMENTS), { maxLength: 4 }))
      .map(([name, args]) => `It was {{${[name, ...args].join('|')}}} there.`),
    check: checkWikitext,
  },
  {
    name: 'plain text and sentences',
    inputs: fc.tuple(soup(fragments(PROSE)), mentions),
    check([text, spans]) {
      const mentions = spans.map(([start, length]) => ({ start, end: start + length, id: 'Q1' }));
      checkProse(readProse({ format: 'text', text, mentions }));
    },
    read: (text) => readProse({ format: 'text', text }),
    fragments: fragments(PROSE),
  },
  valuesTarget('times', findTimes),
  valuesTarget('quantities', findQuantities),
  {
    name: 'timestamps',
    inputs: damaged(
      ['2024-03-25T12:20:30.5+02:00', 'Mon, 25 Mar 2024 1:20 PM', '25/03/2024', '20240325102030'],
      MOMENTS,
    ),
    check(text) {
      const moment = readMoment(text);
      if (moment === undefined) return;
      assert.match(moment, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
      assert.equal(readMoment(moment), moment);
    },
    read: readMoment,
    fragments: MOMENTS,
    frames: ['…', '2024-03-25T12:20:30.…!'],
  },
  {
    name: 'read-only Cypher',
    inputs: soup(CYPHER, 12),
    check(text) {
      const checked = readCypher(`RETURN ${text}`);
      if (checked === undefined) return;
      assert.equal(readCypher(checked), checked);
      for (const tail of ['; COMMIT', 'LOAD FROM "a"', 'CALL read_csv("a")'])
        assert.equal(readCypher(`${checked}\nWITH 1 AS b ${tail}`), undefined);
    },
    read: readCypher,
    fragments: CYPHER,
    frames: ['RETURN …', "RETURN '…"],
  },
];
