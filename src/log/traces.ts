import { DeadLetter } from '../../schemas/dead-letter.js';
import { Revision } from '../../schemas/revision.js';
import type { PageHead } from '../core/ports/graph.js';
import type { LogRecord } from '../core/ports/log.js';
import { parseRevision } from '../parse/revision.js';
import { normalizeTimestamp } from '../parse/timestamp.js';
import { arrivalOf } from './arrival.js';

/** What a record shows of the page and the revision that it came from. A malformed one may show only a part. */
export interface Trace {
  /** `source:pageId`, where the record shows both. */
  key?: string;
  source?: string;
  pageId?: string;
  title?: string;
  revisionId?: string;
  timestamp?: string;
  arrival?: string;
  snapshot?: boolean;
  /** It was set aside, or will be, so it is no version of its page. */
  refused?: boolean;
}

const FIELDS = ['source', 'pageId', 'title', 'revisionId', 'timestamp'] as const;
const FIELD = /"(source|page_?id|title|revision_?id|timestamp)"\s*:\s*("(?:[^"\\]|\\.){0,2048}"|-?\d+)/gi;
/** As Python or JavaScript prints an object. */
const PRINTED_FIELD =
  /[{,]\s{0,9}'?(source|page_?id|title|revision_?id|timestamp)'?\s*:\s*("[^"]{0,2048}"|'[^']{0,2048}'|-?\d+)/gi;
/** An array of revisions, or a lost line break, puts several on one line. */
const NEXT_REVISION = new RegExp(`\\{(?=\\s*"(?:${Object.keys(Revision.shape).join('|')})"\\s*:)`);

export function unlessItFails<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function withKey(trace: Trace): Trace {
  return trace.source && trace.pageId ? { ...trace, key: `${trace.source}:${trace.pageId}` } : trace;
}

export function headTrace({ page: { source, pageId, title }, version }: PageHead): Trace {
  const { revisionId, timestamp, arrival, snapshot } = version;
  return withKey({ source, pageId, title, revisionId, timestamp, arrival, snapshot });
}

function salvage(json: string): Trace {
  const fields: Partial<Record<(typeof FIELDS)[number], string>> = {};
  const written = [...json.matchAll(FIELD)];
  for (const [, spelled = '', value = ''] of written.length ? written : json.matchAll(PRINTED_FIELD)) {
    const name = FIELDS.find((field) => field.toLowerCase() === spelled.replace('_', '').toLowerCase());
    const read = (): string => (value.startsWith("'") ? value.slice(1, -1) : String(JSON.parse(value)));
    if (name) fields[name] ??= unlessItFails(read) || undefined;
  }
  const timestamp = unlessItFails(() => normalizeTimestamp(fields.timestamp ?? ''));
  return withKey({ ...fields, source: fields.source?.trim(), timestamp, refused: true });
}

/** The traces in a line of input, or in a value of the `revisions` topic, however broken it is. */
export function revisionTraces(json: string): Trace[] {
  const revision = unlessItFails(() => parseRevision(json));
  if (revision)
    return [headTrace({ page: revision, version: { ...revision, ...revision.factstream, epoch: 0 } })];
  // Without its NULs, UTF-16 that was read as UTF-8 shows its ASCII.
  return json
    .replaceAll('\0', '')
    .split(NEXT_REVISION)
    .map(salvage)
    .filter(({ pageId, title }) => pageId ?? title);
}

export function recordTraces(record: LogRecord): Trace[] {
  return revisionTraces(new TextDecoder().decode(record.value)).map((trace) => ({
    ...trace,
    arrival: trace.arrival ?? arrivalOf(record),
  }));
}

export function readLetter(value: Buffer): DeadLetter | undefined {
  return unlessItFails(() => DeadLetter.parse(JSON.parse(value.toString())));
}

export function letterTraces(value: Buffer): Trace[] {
  const letter = readLetter(value);
  if (!letter) return [];
  const traces = 'page' in letter.position ? [{ key: letter.position.page }] : revisionTraces(letter.value);
  const cutOff = (letter.pages ?? [])
    .map(withKey)
    .filter(({ key }) => !key || !traces.some((trace) => trace.key === key));
  return [...traces, ...cutOff].map((trace) => ({ ...trace, refused: true }));
}
