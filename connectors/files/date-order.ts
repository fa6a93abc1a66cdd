import { fieldOf, NUMERIC_DATE, type DateOrder } from '../../src/parse/record.js';
import type { Row } from './csv-rows.js';

const MOST_HELD = 1000;

function numericDates(row: Row, fields: string[]): RegExpExecArray[] {
  const values = 'record' in row ? fields.map((field) => fieldOf(row.record, field)) : [];
  return values
    .map((value) => NUMERIC_DATE.exec(typeof value === 'string' ? value : ''))
    .filter((date) => !!date);
}

function orderOf([, first, , second]: RegExpExecArray): DateOrder | undefined {
  return Number(first) > 12 ? 'day first' : Number(second) > 12 ? 'month first' : undefined;
}

/**
 * A spreadsheet writes all its dates one way, so a row with 21/03/2024 tells what 06/03/2024 means. Rows wait for such
 * a one, though not without end. `fields` names those that hold dates.
 */
export async function* withDateOrder(
  rows: AsyncIterable<Row>,
  fields: string[],
): AsyncGenerator<Row & { dateOrder?: DateOrder }> {
  const held: Row[] = [];
  let dateOrder: DateOrder | undefined;
  try {
    for await (const row of rows) {
      const dates = numericDates(row, fields);
      dateOrder ??= dates.map(orderOf).find(Boolean);
      const isWaiting = !dateOrder && (dates.length > 0 || held.length > 0) && held.length < MOST_HELD;
      held.push(row);
      if (!isWaiting) yield* held.splice(0).map((one) => ({ ...one, dateOrder }));
    }
  } catch (error) {
    yield* held;
    throw error;
  }
  yield* held;
}
