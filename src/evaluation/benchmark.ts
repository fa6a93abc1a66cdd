import type { z } from 'zod';
import type { ModelSpec } from '../../schemas/model.js';
import { UsageError } from '../ports/errors.js';
import type { Spread } from './metrics.js';
import type { RunTrial } from './trial.js';

/** What every benchmark is given beside its data. */
export interface Evaluation {
  run: RunTrial;
  profile: ModelSpec['profile'];
  seeds: number[];
  epochs?: number;
  /** Use only this many instances, drawn by a fixed hash. */
  limit?: number;
  /** Score a development split and never the test split, as tuning must. */
  dev: boolean;
}

export interface Report {
  /** What the table shows, and how it was made. */
  caption: string;
  rows: Record<string, string | number | Spread | undefined>[];
}

/** A record of a benchmark's file, with where it stood. */
export interface Located {
  json: unknown;
  where: string;
}

export function parseRecord<T>(schema: z.ZodType<T>, { json, where }: Located, what: string): T {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UsageError(`${where} is not ${what}: ${issue?.path.join('.') || 'it'}: ${issue?.message}`);
}
