import { accessSync, constants, createReadStream, statSync } from 'node:fs';
import { UnreadableError, UnsupportedError } from '../../src/core/ports/input.js';
import {
  compressionByContent,
  compressionByName,
  SIGNATURE_BYTES,
  type Compression,
  type Unpack,
} from './compression.js';
import { refuseDocument } from './documents.js';
import { peek } from './peek.js';

export const STDIN = '-';

/** Each read is a trip to another thread, which costs more than the copying at the default size. */
const CHUNK_BYTES = 256 * 1024;

const REASONS: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EACCES: 'permission denied',
  EISDIR: 'it is a directory, not a file',
};

export function displayName(path: string): string {
  return path === STDIN ? 'standard input' : path;
}

function unreadable(path: string, error: unknown, compression?: Compression): UnreadableError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  const damaged = code.startsWith('Z_') || (!code && compression !== undefined);
  const reason =
    REASONS[code] ?? (damaged ? 'it is corrupt, cut short or not compressed as its name says' : message);
  return new UnreadableError(`cannot read ${displayName(path)}: ${reason}`, { cause: error });
}

function needsPipe(
  path: string,
  { extension, command }: { extension: string; command: string },
): UnreadableError {
  const pipe = `${command} ${path === STDIN ? 'FILE' : path} | factstream run --input -`;
  return new UnsupportedError(
    `cannot read ${displayName(path)}: factstream unpacks .gz and .bz2, but not ${extension}; unpack it first, as in: ${pipe}`,
  );
}

/** Throws an `UnreadableError` unless `path` is `-` or a file that can be read. It consumes nothing of a pipe. */
export function assertReadable(path: string): void {
  if (path === STDIN) return;
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw unreadable(path, error);
  }
  if (statSync(path).isDirectory()) throw unreadable(path, { code: 'EISDIR' });
  refuseDocument(path);
  const compression = compressionByName(path);
  if (compression && 'command' in compression) throw needsPipe(path, compression);
}

interface ReadOptions {
  /** Is told of the file's own bytes, before they are unpacked. */
  onRead?: (bytes: number) => void;
  /** Another means than the usual one. */
  unpackerFor?: (extension: string) => Unpack | undefined;
}

async function* counted(
  chunks: AsyncIterable<Buffer>,
  onRead: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    onRead(chunk.length);
    yield chunk;
  }
}

/** A file's bytes, as they are asked for, unpacked if its name or its start says gzip or bzip2. */
export async function* readBytes(
  path: string,
  { onRead, unpackerFor }: ReadOptions = {},
): AsyncGenerator<Buffer> {
  assertReadable(path);
  let compression: Compression | undefined;
  const file = path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  try {
    const { head, bytes } = await peek(
      onRead ? counted(file, onRead) : file,
      ({ length }) => length >= SIGNATURE_BYTES,
    );
    refuseDocument(displayName(path), head);
    compression = compressionByContent(head) ?? compressionByName(path);
    if (!compression) yield* bytes;
    else if ('unpack' in compression)
      yield* (unpackerFor?.(compression.extension) ?? compression.unpack)(bytes);
    else throw needsPipe(path, compression);
  } catch (error) {
    throw error instanceof UnreadableError ? error : unreadable(path, error, compression);
  } finally {
    file.destroy();
  }
}
