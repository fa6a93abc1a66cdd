import { gunzipSync, gzipSync } from 'node:zlib';
import type { z } from 'zod';

/** Gzipped JSON: the form of bulky records that only factstream reads. */
export function pack(record: unknown): Buffer {
  return gzipSync(JSON.stringify(record));
}

export function unpack<T>(schema: z.ZodType<T>, bytes: Uint8Array): T {
  return schema.parse(JSON.parse(gunzipSync(bytes, { maxOutputLength: 256 * 1024 * 1024 }).toString()));
}
