import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { readLines } from '../../../connectors/files/lines.js';

/** Stands where an entity's own id will go. */
const MARK = '<new id>';

/** Writes a gzipped dump of at least `bytes` unpacked, by repeating a file's entities under new ids. Gives its size. */
export async function writeRepeats(
  from: string,
  to: string,
  bytes: number,
): Promise<Record<'bytes' | 'entities', number>> {
  const forms: Buffer[][] = [];
  for await (const { text } of readLines(from)) {
    if (!text.startsWith('{')) continue;
    const entity = JSON.parse(text.replace(/,$/, '')) as { id: string };
    const line = JSON.stringify({ ...entity, id: entity.id.charAt(0) + MARK });
    forms.push(line.split(MARK).map((part) => Buffer.from(part)));
  }
  if (!forms.length) throw new Error(`${from} has no line that is an entity`);
  const written = { bytes: 0, entities: 0 };
  function* dump(): Generator<Buffer | string> {
    while (written.bytes < bytes) {
      const repeat = Buffer.concat(
        forms.flatMap(([before, after]) => [
          Buffer.from(written.entities ? ',\n' : '[\n'),
          before!,
          Buffer.from(String(++written.entities)),
          after!,
        ]),
      );
      written.bytes += repeat.length;
      yield repeat;
    }
    yield '\n]\n';
  }
  await pipeline(dump, createGzip({ chunkSize: 2 ** 20 }), createWriteStream(to));
  return written;
}
