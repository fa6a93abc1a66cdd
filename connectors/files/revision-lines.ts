import { MAX_TEXT_BYTES, type Revision } from '../../schemas/revision.js';
import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import type { BadItem, InputItem } from '../../src/core/ports/input.js';
import { parseRevision } from '../../src/parse/revision.js';
import { splitLines } from './lines.js';

const TOO_LONG = `the line is over the limit of ${MAX_MESSAGE_BYTES} bytes; a page's text may have ${MAX_TEXT_BYTES} (2 MiB)`;

export function revisionOrReason(json: string): BadItem | { revision: Revision } {
  try {
    return { revision: parseRevision(json) };
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    return { reason: error.message, text: json };
  }
}

export async function* readRevisionLines(bytes: AsyncIterable<Buffer>): AsyncGenerator<InputItem> {
  for await (const { number, text, truncated, garbled } of splitLines(bytes)) {
    const place = { number, line: number };
    if (truncated) yield { ...place, reason: TOO_LONG, text };
    else if (garbled) yield { ...place, reason: 'not UTF-8 text: save it as UTF-8', text };
    else if (text.endsWith('},'))
      yield { ...place, reason: 'not valid JSON: remove the comma at the end of the line', text };
    else yield { ...place, ...revisionOrReason(text) };
  }
}
