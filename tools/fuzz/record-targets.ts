// The parsers of single JSON records.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { ZodError } from 'zod';
import { entityFromJson } from '../../connectors/wikidata/entity-json.js';
import { changesOf, Envelope } from '../../connectors/wikimedia/events.js';
import { DeadLetter } from '../../schemas/dead-letter.js';
import type { Revision } from '../../schemas/revision.js';
import { Entity } from '../../schemas/entity.js';
import { daySpan } from '../../src/core/time.js';
import { letterTraces, revisionTraces } from '../../src/log/traces.js';
import { groupsTraces, pageFactsTraces } from '../../src/graph/erasure/output-traces.js';
import { BadMessageError, UsageError } from '../../src/core/ports/errors.js';
import { parseRevision } from '../../src/parse/revision.js';
import { parseMessage } from '../../src/log/topic-follower.js';
import { sampleLines } from '../workspace.js';
import { damaged, damagedBytes, damagedJson, fragments } from './inputs.js';
import { target, unlessRefused } from './target.js';
import { TIME } from './text-targets.js';

export const JSON_PARTS = fragments('{¦}¦[¦]¦,¦:¦0,¦{},¦"a":¦null¦1e999¦\\u¦\\ud83d¦\r\n¦\n\n¦#');

const dt = '2024-03-25T10:20:30Z';
export const REVISION = {
  ...{ source: 'w', pageId: 1, revisionId: '2', timestamp: dt, kind: 'edit', format: 'text' },
  text: 'Holm left.',
  ...{
    title: 'Holm',
    url: 'u',
    subject: 'Q1',
    subjectAsOf: dt,
    date: dt,
    mentions: [{ start: 0, end: 4, id: 'Q1' }],
  },
};

const snak = (type: string, value: object): object => ({ datavalue: { type, value } });
export const ENTITIES = [
  ...sampleLines('wikidata.json')
    .slice(-4, -1)
    .map((line) => JSON.parse(line.replace(/,$/, '')) as object),
  ...[
    snak('time', { time: '+1961-07-04T00:00:00Z', precision: 11, calendarmodel: 'Q1985786' }),
    snak('quantity', { amount: '+1.5', unit: 'Q11573' }),
    snak('wikibase-entityid', { 'entity-type': 'item', 'numeric-id': 5 }),
  ].map((mainsnak) => ({ id: 'Q1', claims: { P1: [{ mainsnak }] } })),
];

const EVENTS = [
  {
    ...{ meta: { id: 'a', dt, domain: 'd' }, wiki_id: 'w', page_change_kind: 'move', dt },
    page: { page_id: 1, page_title: 'Q1', namespace_id: 0, is_redirect: false },
    revision: { rev_id: 2, is_content_visible: true },
    prior_state: { page: { page_title: 'A_b', namespace_id: 2 } },
  },
  {
    meta: { dt },
    database: 'w',
    page_id: 1,
    page_title: 'A',
    page_namespace: 0,
    rev_id: 2,
    visibility: { text: false },
  },
];

const HEAD = {
  v: 1,
  page: { source: 'w', pageId: '1', title: 'Holm' },
  version: { timestamp: dt, revisionId: '2', kind: 'edit', epoch: 0 },
};
const LETTER = {
  v: 1,
  at: dt,
  position: { file: 'f', line: 1 },
  reason: 'r',
  value: JSON.stringify(REVISION),
  truncated: false,
};
const messages = fc.oneof(
  damagedJson([HEAD, LETTER, REVISION]),
  damaged([JSON.stringify(LETTER)], JSON_PARTS),
);

/** A purge searches every record for its page, however broken the record is. */
const tracesOf = (value: string | Buffer): ReturnType<typeof revisionTraces> => [
  ...[groupsTraces, pageFactsTraces, letterTraces].flatMap((traces) => traces(Buffer.from(value))),
  ...revisionTraces(value.toString()),
];

function checkMessage(value: string | Buffer): void {
  for (const { key, source, pageId } of tracesOf(value))
    assert.equal(key, source && pageId ? `${source}:${pageId}` : undefined);
  const record = { topic: 'dead-letters', partition: 0, offset: 0, appendedAt: 0, key: '' } as const;
  const letter = unlessRefused(UsageError, () =>
    parseMessage(DeadLetter, { ...record, value: Buffer.from(value) }),
  );
  if (letter) assert.equal(letter.v, 1);
}

const readRevision = (json: string): Revision | undefined =>
  unlessRefused(BadMessageError, () => parseRevision(json));

function checkRevision(json: string): void {
  const revision = readRevision(json);
  if (revision) assert.deepEqual(parseRevision(JSON.stringify(revision)), revision);
}

function checkEntity(json: string): void {
  const entity = entityFromJson(JSON.parse(json));
  for (const { value } of entity ? Entity.parse(entity).statements : []) {
    if (value.type !== 'time') continue;
    assert.match(value.time, TIME);
    const [first, last] = daySpan(value);
    assert(first <= last, 'a time has no days');
  }
}

function checkEvent(text: string): void {
  const json: unknown = JSON.parse(text);
  const changes = unlessRefused(ZodError, () =>
    changesOf(Envelope.parse(json), json, { wiki: 'w', wikibase: 'w' }),
  );
  for (const change of changes ?? [])
    assert(Number.isFinite(change.at) && (change.kind === 'item' ? change.id : change.pageId));
}

const revisions = fc.oneof(damagedJson([REVISION]), damaged([JSON.stringify(REVISION)], JSON_PARTS));
const stored = fc.oneof(
  messages,
  damagedBytes(messages),
  damagedBytes(messages.map((json) => gzipSync(json))),
);
const ODD_TIMES = ['+1961-13-00T', '-0-00-99', `+${'9'.repeat(30)}-01-01`];
const ODD_EVENT_VALUES = ['2024-02-30T00:00:00Z', '2024-01-01T00:00:00+99:99', 'delete', 'canary'];

export const RECORD_TARGETS = [
  target('revisions', revisions, checkRevision, {
    read: readRevision,
    fragments: JSON_PARTS,
    frames: ['…', '{"mentions":[…0]}'],
  }),
  target('stored messages', stored, checkMessage, {
    read: tracesOf,
    fragments: [...JSON_PARTS, '"title":"', '{"title":', '{"title"'],
  }),
  target('entities', damagedJson(ENTITIES, ODD_TIMES), checkEntity),
  target('events', damagedJson(EVENTS, ODD_EVENT_VALUES), checkEvent),
];
