import type { InputItem } from '../../src/core/ports/input.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { pageKey } from '../../src/core/version.js';
import { fieldOf, namesOf, parseRecord, readRecord } from '../../src/parse/record.js';
import type { RecordOrigin, RecordSettings } from '../../src/parse/record.js';
import type { Row } from './csv-rows.js';
import { withDateOrder } from './date-order.js';
import { jsonLines } from './revision-lines.js';

export async function* readJsonRows(bytes: AsyncIterable<Buffer>): AsyncGenerator<Row> {
  for await (const row of jsonLines(bytes))
    yield 'reason' in row ? row : { line: row.line, ...parseRecord(row.text) };
}

/** Rows with a user's own field names, each a page. What may be a slip in those names is told once. */
export async function* readRecords(
  name: string,
  rows: AsyncIterable<Row>,
  settings: RecordSettings,
  origin: RecordOrigin,
  logger: Logger,
): AsyncGenerator<InputItem> {
  const { id = '', date = '', timestamp = '' } = namesOf(settings);
  let unseen: string[] | undefined;
  let pages: Set<string> | undefined = new Set();
  for await (const { dateOrder, ...row } of withDateOrder(rows, [date, timestamp])) {
    const place = { number: row.line, line: row.line };
    if ('reason' in row) {
      yield { ...row, ...place };
      continue;
    }
    unseen = (unseen ?? Object.values(settings.fields ?? {})).filter(
      (field) => fieldOf(row.record, field) === undefined,
    );
    const item = readRecord(row.record, settings, { ...origin, dateOrder });
    const isIdentified = fieldOf(row.record, id);
    if ('revision' in item && item.revision.factstream?.snapshot && isIdentified) {
      if (pages?.has(pageKey(item.revision))) {
        logger.warn(`${name} line ${row.line} repeats an id: of the rows with one id, only the last is kept`);
        pages = undefined;
      }
      pages?.add(pageKey(item.revision));
    }
    yield { ...item, ...place };
  }
  for (const field of unseen ?? []) logger.warn(`No record of ${name} has the field "${field}"`);
}
