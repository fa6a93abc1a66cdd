import type { z } from 'zod';
import { UsageError } from '../core/ports/errors.js';

/** A record of a corpus's file, with where it stood. */
export interface CorpusRecord {
  json: unknown;
  where: string;
}

export function parseRecord<T>(schema: z.ZodType<T>, { json, where }: CorpusRecord, what: string): T {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UsageError(`${where} is not ${what}: ${issue?.path.join('.') || 'it'}: ${issue?.message}`);
}
