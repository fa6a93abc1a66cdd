import type { Constraint } from '../../schemas/constraint.js';
import { parseConstraint } from '../../src/decode/constraints/parse.js';
import { UsageError } from '../../src/core/ports/errors.js';
import { readLines } from './lines.js';

/** They travel in the model's manifest, which must fit in one message. */
const MAX_BYTES = 200_000;

/** A user's constraints: a JSON object a line, and comments that start with `#`. They may name `relations`. */
export async function readConstraints(path: string, relations?: readonly string[]): Promise<Constraint[]> {
  const constraints: Constraint[] = [];
  let bytes = 0;
  for await (const { number, text, garbled } of readLines(path, MAX_BYTES + 1)) {
    try {
      bytes += Buffer.byteLength(text);
      if (bytes > MAX_BYTES)
        throw new Error(`the file is over ${MAX_BYTES / 1000} kB: keep the constraints that matter most`);
      if (garbled) throw new Error('it is not UTF-8 text: save the file as UTF-8');
      if (text.includes('\r')) throw new Error('its lines end in CR alone: save the file with LF or CRLF');
      if (!text.trimStart().startsWith('#')) constraints.push(parseConstraint(text, relations));
    } catch (error) {
      throw new UsageError(`${path} line ${number}: ${(error as Error).message}`);
    }
  }
  return constraints;
}
