import { accessSync, constants, createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import unbzip2 from 'unbzip2-stream';
import { UsageError } from '../../src/ports/errors.js';

export const STDIN = '-';

const REASONS: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EACCES: 'permission denied',
  EISDIR: 'it is a directory, not a file',
};

export function displayName(path: string): string {
  return path === STDIN ? 'standard input' : path;
}

function unreadable(path: string, error: unknown): UsageError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  const damaged = code.startsWith('Z_') || (!code && /\.bz2$/i.test(path));
  const reason =
    REASONS[code] ?? (damaged ? 'it is corrupt, cut short or not compressed as its name says' : message);
  return new UsageError(`cannot read ${displayName(path)}: ${reason}`, { cause: error });
}

/** Throws a `UsageError` unless `path` is `-` or a file that can be read. It consumes nothing of a pipe. */
export function assertReadable(path: string): void {
  if (path === STDIN) return;
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw unreadable(path, error);
  }
  if (statSync(path).isDirectory()) throw unreadable(path, { code: 'EISDIR' });
}

function open(path: string): AsyncIterable<Buffer> {
  if (path === STDIN) return process.stdin;
  const file = createReadStream(path);
  // A failed pipeline destroys its last stream with the error, which is where the reader meets it.
  if (/\.gz$/i.test(path)) return pipeline(file, createGunzip(), () => {});
  if (/\.bz2$/i.test(path)) return bunzip2(file);
  return file;
}

/** The library's stream is of the old kind, which cannot be pulled: feed it a chunk, and pass on what came out. */
async function* bunzip2(file: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const decoder = unbzip2();
  const blocks: Buffer[] = [];
  let failure: Error | undefined;
  decoder.on('data', (block: Buffer) => blocks.push(block));
  decoder.on('error', (error: Error) => (failure ??= error));
  for await (const chunk of file) {
    decoder.write(chunk);
    yield* blocks.splice(0);
    if (failure) throw failure;
  }
  decoder.end();
  yield* blocks;
  if (failure) throw failure;
}

/** A file's bytes, as they are asked for, unpacked if its name ends in `.gz` or `.bz2`. */
export async function* readBytes(path: string): AsyncGenerator<Buffer> {
  assertReadable(path);
  try {
    yield* open(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}
