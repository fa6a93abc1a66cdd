import type { Verdict, VerdictMessage } from '../../../schemas/verdict.js';
import { UsageError } from '../../core/ports/errors.js';

/** Who gave a verdict, and when. */
export interface Standing {
  /** The fact that was judged. Others may inherit its verdict. */
  fact: string;
  /** Null where it was cleared. */
  verdict: Verdict | null;
  by?: string;
  at: string;
}

export const standingOf = ({ fact, verdict, by, at }: VerdictMessage): Standing => ({
  fact,
  verdict,
  by,
  at,
});

/** "Runa rejected it on 2024-05-01 at 09:30 UTC". */
export function describeStanding({ verdict, by = 'Another reviewer', at }: Standing): string {
  return `${by} ${verdict ?? 'cleared'} it on ${at.slice(0, 10)} at ${at.slice(11, 16)} UTC`;
}

/** Another reviewer has judged the fact meanwhile, and that verdict stands. */
export class StaleViewError extends UsageError {
  constructor(
    fact: string,
    readonly standing: Standing,
  ) {
    super(`${fact}: ${describeStanding(standing)}, and that stands. To overturn it, judge the fact again`);
  }
}
