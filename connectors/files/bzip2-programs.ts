import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Unpack } from './compression.js';

/** The fastest first: lbzip2 uses every core, on any file. */
const PROGRAMS = ['lbzip2', 'bzip2'];

async function* through(program: string, bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const child = spawn(program, ['-dc']);
  // bzip2 only warns where it stops at bytes that start no stream.
  const ending = Promise.all([text(child.stderr), once(child, 'close'), pipeline(bytes, child.stdin)]);
  ending.catch(() => undefined);
  try {
    yield* child.stdout;
    const [complaint] = await ending.catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE' || error.code === 'ERR_STREAM_PREMATURE_CLOSE') return [error.message];
      throw error;
    });
    if (complaint || child.exitCode !== 0) throw new Error(`${program} failed: ${complaint}`);
  } finally {
    child.kill();
  }
}

/** A program on the `PATH` that unpacks bzip2, several times as fast as JavaScript does. */
export function installedBunzip2(): { program: string; unpack: Unpack } | undefined {
  const program = PROGRAMS.find((name) => !spawnSync(name, ['--help'], { stdio: 'ignore' }).error);
  return program === undefined ? undefined : { program, unpack: (bytes) => through(program, bytes) };
}
