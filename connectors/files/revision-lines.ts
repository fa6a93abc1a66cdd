import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import type { BadItem, InputItem, ReadItem } from '../../src/core/ports/input.js';
import { parseRevision } from '../../src/parse/revision.js';
import { splitLines } from './lines.js';

const TOO_LONG = `the line is over the limit of ${MAX_MESSAGE_BYTES} bytes; a page's text may have ${MAX_TEXT_BYTES} (2 MiB)`;
const OWN_NAMES = 'If the fields have names of your own, pass --fields text=NAME,id=NAME';

export function revisionOrReason(json: string): ReadItem {
  try {
    return { revision: parseRevision(json) };
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    return { reason: error.message, text: json };
  }
}

/** The lines that may be JSON, and what is wrong with the others. */
export async function* jsonLines(
  bytes: AsyncIterable<Buffer>,
): AsyncGenerator<{ line: number } & (BadItem | { text: string })> {
  for await (const { number: line, text, truncated, garbled } of splitLines(bytes)) {
    if (truncated) yield { line, reason: TOO_LONG, text };
    else if (garbled) yield { line, reason: 'not UTF-8 text: save it as UTF-8', text };
    else if (text.endsWith('},'))
      yield { line, reason: 'not valid JSON: remove the comma at the end of the line', text };
    else yield { line, text };
  }
}

export async function* readRevisionLines(bytes: AsyncIterable<Buffer>): AsyncGenerator<InputItem> {
  for await (const row of jsonLines(bytes)) {
    const item = 'reason' in row ? row : revisionOrReason(row.text);
    const mayBeOwn = 'reason' in item && /^(?:source|pageId) is missing/.test(item.reason);
    yield {
      number: row.line,
      line: row.line,
      ...item,
      ...(mayBeOwn && { reason: `${item.reason}. ${OWN_NAMES}` }),
    };
  }
}
