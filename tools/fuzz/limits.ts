// Runs the real commands on input at each limit that the docs state, just past it and far past it.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { inRepository, inScratch } from '../workspace.js';
import { runCapped } from './capped.js';

const MIB = 2 ** 20;
const WIKIDATA = '{"id":"Q1","labels":{"en":{"value":"Lunsby"}}}\n';
const CONSTRAINT = '{"property":"P19","type":"single-value"}\n';
const BORN = "'''Runa Holm''' was born in 1950";

const times = (count: number, make: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => make(at)).join('');
const line = (text: string, pageId = 1): string =>
  `${JSON.stringify({ source: 'w', pageId, timestamp: '2024-01-01', text })}\n`;
const lines = (...texts: string[]): string => texts.map((text, at) => line(text, at + 1)).join('');
/** A line of JSON, with spaces up to that many bytes. */
const padded = (json: string, bytes: number): string => `${json.trim().padEnd(bytes)}\n`;
const PAGE = [
  '<page><title>A</title><revision><timestamp>2024-01-01</timestamp><text>',
  '</text></revision></page>\n',
];
const page = (text: string): string => PAGE.join(text);
const nested = (depth: number): string =>
  `<page>${'<a>'.repeat(depth - 1)}${'</a>'.repeat(depth - 1)}</page>\n`;
const templates = (depth: number): string =>
  `${BORN} ${'{{nowrap|'.repeat(depth)}there${'}}'.repeat(depth)}.`;
const filled = (part: string): string => part.repeat((2 * MIB) / Buffer.byteLength(part));

/** A small gzip file that unpacks to a long run of `part`. */
const bomb = (before: string, part: string, mebibytes: number, after = ''): Buffer =>
  Buffer.concat([
    gzipSync(before),
    ...Array<Buffer>(mebibytes / 2).fill(gzipSync(filled(part))),
    gzipSync(after),
  ]);
/** Forty million letters. */
const BZIP2 = Buffer.from(
  '425a68393141592653595cb4005701325f0108a00000100008200030cc09aa69a04a515b501294578bb9229c28482e5a002b80',
  'hex',
);

type Case = [
  name: string,
  command: string,
  files: () => Record<string, string | Buffer>,
  code: number,
  printed: RegExp[],
  mebibytes?: number,
];

/** For a page of the largest size that is all prose, whose states are held until it has been read. */
const WITH_STATES = 1280;

const CASES: Case[] = [
  [
    "a page's text, and a line of revisions",
    'ingest --strict --input in',
    () => ({
      in:
        lines(filled('é'), `${filled('é')}a`, filled('\u0001')) +
        padded(line('A'), 13 * MIB) +
        padded(line('A'), 13 * MIB + 1),
    }),
    1,
    [/line 2: text has 2097153 bytes, over/, /line 5: the line is over the limit/, /3 revisions read/],
  ],
  [
    'a line of 512 MiB, and JSON nested a million deep',
    'ingest --strict --input in',
    () => ({
      in: bomb('{"text":"', 'a', 512, `"}\n{"text":${'['.repeat(1e6)}${']'.repeat(1e6)}}\n${line('A')}`),
    }),
    1,
    [/line 1: the line is over the limit/, /line 2: source is missing/, /1 revision read/],
  ],
  [
    'millions of wrong mentions',
    'ingest --strict --input in',
    () => ({ in: line('A').replace('}', `,"mentions":[${'{},'.repeat(4e6)}{}]}`) }),
    1,
    [/line 1: mentions/],
  ],
  [
    'a single page',
    'ingest --input at past gzip bzip2 blank',
    () => ({
      at: filled('é'),
      past: `${filled('é')}a`,
      gzip: bomb('', 'a', 8192),
      bzip2: Buffer.concat(Array<Buffer>(200).fill(BZIP2)),
      blank: bomb('A', '\n', 1024),
    }),
    2,
    [
      /past.* over the limit/,
      /gzip is over the/,
      /bzip2 is over the/,
      /blank is over the/,
      /^(?![^]*: at\b)/,
    ],
  ],
  [
    "a page's text in XML",
    'ingest --strict --input in',
    () => ({
      in: bomb(page(filled('é')) + page(`${filled('é')}a`) + PAGE[0], 'a', 128, PAGE[1] + page('A')),
    }),
    1,
    [/line 2: text has 2097153 bytes, over/, /line 3: text is over the limit/, /2 revisions read/],
  ],
  [
    'XML that nests, never ends or declares entities',
    'ingest --input past deep tag attributes entities',
    () => ({
      past: nested(16) + page('A') + nested(17),
      deep: bomb('<page>', '<a>', 1024),
      tag: bomb('<page><', 'a', 1024),
      attributes: bomb('<page><a', ' b=""', 1024),
      entities: `<!DOCTYPE a [<!ENTITY e0 "a">${times(30, (at) => `<!ENTITY e${at + 1} "&e${at};&e${at};">`)}]>${page('&e30;')}`,
    }),
    2,
    [
      /past line 3: elements nest over 16/,
      /deep line 1: elements nest over 16/,
      /tag line 1: .* never ends/,
      /attributes line 1: .* never ends/,
      /entities line 1: a DOCTYPE/,
    ],
  ],
  [
    'templates and links within each other',
    'extract --strict in',
    () => ({ in: lines(templates(64), templates(65), filled('{{'), filled('[[a|')) }),
    1,
    [
      /born in 1950 there\./,
      ...[2, 3, 4].map((number) => new RegExp(`line ${number}: text nests .* over 64`)),
    ],
  ],
  [
    'templates for the library, and their arguments',
    'extract in',
    () => ({
      in: lines(
        `${times(4999, (at) => `; {{small|${at}}}\n`)}\n${BORN} {{small|at}} {{small|past}} noon.`,
        `${BORN} {{small|by${'|'.repeat(15)}}} {{small|past${'|'.repeat(16)}}} night.`,
        `${times(100_000, (at) => `; {{small|${at}}}\n`)}\n${BORN} {{small|past${'|'.repeat(100_000)}}} here.`,
      ),
    }),
    0,
    [/born in 1950 at noon\./, /born in 1950 by night\./, /born in 1950 here\./],
  ],
  [
    'footnotes',
    'extract in',
    () => ({
      in: lines(`${BORN}.${'<ref>A</ref>'.repeat(10_001)}`, `${BORN} too.${'<ref>A</ref>'.repeat(170_000)}`),
    }),
    0,
    [/born in 1950\."/, /born in 1950 too\."/],
  ],
  [
    "a revision's other fields",
    'ingest --strict --input in',
    () => ({
      in: Object.entries({ source: 128, pageId: 512, revisionId: 512, title: 1024, url: 4096 })
        .flatMap(([name, most]) =>
          [most, most + 1].map((length) => line('A').replace('}', `,"${name}":"${'a'.repeat(length)}"}`)),
        )
        .join(''),
    }),
    1,
    [
      /line 2: source/,
      /line 4: pageId/,
      /line 6: revisionId/,
      /line 8: title/,
      /line 10: url/,
      /5 revisions read/,
    ],
  ],
  [
    "a link's target, and a section's title",
    'extract in',
    () => ({
      in: lines(
        `${BORN} [[${'a'.repeat(1000)}|at]] [[${'a'.repeat(1001)}|past]] noon.`,
        `${BORN} too.\n== ${'a'.repeat(MIB)} ==\n${'She left. '.repeat(50_000)}`,
      ),
    }),
    0,
    [/born in 1950 at noon\./, /born in 1950 too\./],
  ],
  [
    'a sentence',
    'extract in',
    () => ({ in: lines(`${BORN} ${'a'.repeat(1990)} cut ${'and '.repeat(500_000)}`, filled('a')) }),
    0,
    [/born in 1950 a{1990}"/],
  ],
  [
    'a page that is read to its end',
    'extract in',
    () => ({
      in: lines(`${times(50_000, (at) => `She paid $${at} in ${1000 + (at % 999)}. `)}\n\n${BORN}.`),
    }),
    0,
    [/born in 1950\."/],
    WITH_STATES,
  ],
  [
    'a name of a million accents',
    'extract in',
    () => {
      const name = `Lunsby${'\u0301\u0316'.repeat(500_000)}`;
      return {
        in: page('A').replace('A', name) + page(`${BORN}.\n\nShe left ${name} then.`),
        wikidata: WIKIDATA.replace('Lunsby', name),
      };
    },
    0,
    [/line 1: pageId must be a string of 1 to 512/, /born in 1950\."/],
  ],
  [
    'a page that is all links',
    'extract in',
    () => ({ in: lines(`${BORN}. ${times(130_000, (at) => `[[Isle ${at}]] `)}`) }),
    0,
    [/born in 1950\."/],
    WITH_STATES,
  ],
  [
    'a line of a Wikidata dump',
    'extract in',
    () => ({ in: line(BORN), wikidata: padded(WIKIDATA, 64 * MIB) + padded(WIKIDATA, 64 * MIB + 1) }),
    2,
    [/wikidata:2: the line is over/],
  ],
  [
    'a Wikidata dump of 64 GiB on one line',
    'extract in',
    () => ({ in: line(BORN), wikidata: bomb('{"id":"', 'a', 64 * 1024) }),
    2,
    [/wikidata:1: the line is over/],
  ],
  [
    'a constraints file',
    'extract in --constraints rules',
    () => ({ in: line(BORN), rules: `${padded(CONSTRAINT, 200_000)}#` }),
    2,
    [/rules line 2: the file is over 200 kB/],
  ],
  [
    'a constraints file of 64 GiB',
    'extract in --constraints rules',
    () => ({ in: line(BORN), rules: bomb('', 'a', 64 * 1024) }),
    2,
    [/rules line 1: the file is over 200 kB/],
  ],
  [
    "a model's weights",
    'extract in --model model',
    () => ({
      in: line(BORN),
      'model/model.json': readFileSync(inRepository('starter/model.json')),
      'model/weights.bin.gz': bomb('', 'a', 8192),
    }),
    2,
    [/model is not a model folder \(weights.bin.gz .* larger than/],
  ],
];

function check([, command, files, code, expected, mebibytes]: Case, folder: string): string {
  for (const [name, content] of Object.entries({ wikidata: WIKIDATA, ...files() })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const { exitCode, stdout, stderr, usage } = runCapped(
    `${command} --wikidata wikidata --data data`.split(' '),
    folder,
    mebibytes,
  );
  const printed = `${stderr.slice(0, 2000)}${stdout.slice(0, 1000)}`;
  assert.equal(exitCode, code, `It exited with ${exitCode}:\n${printed}`);
  assert(stderr.length < 2000 && !/^ +at /m.test(stderr), `Its log is not short and plain:\n${printed}`);
  for (const pattern of expected) assert(pattern.test(stderr + stdout), `${pattern} is not in:\n${printed}`);
  return usage;
}

/** By name. Each check gives the time and memory that its command took. */
export const LIMITS = new Map(CASES.map((one) => [one[0], () => inScratch((folder) => check(one, folder))]));
