import { promisify } from 'node:util';
import { gunzipSync, gzip, gzipSync } from 'node:zlib';
import type { z } from 'zod';

/** Half the time of the default level, for a little more room. */
const OPTIONS = { level: 2, chunkSize: 64 * 1024 };

/** Gzipped JSON: the form of bulky records that only factstream reads. */
export function pack(record: unknown): Buffer {
  return gzipSync(JSON.stringify(record), OPTIONS);
}

/** The same bytes, compressed on another thread. */
export function packAsync(record: unknown): Promise<Buffer> {
  return promisify(gzip)(JSON.stringify(record), OPTIONS);
}

export function unpack<T>(schema: z.ZodType<T>, bytes: Uint8Array): T {
  return schema.parse(JSON.parse(gunzipSync(bytes, { maxOutputLength: 256 * 1024 * 1024 }).toString()));
}
