/** In log-odds: a constraint of strength 8 yields only to a reading with odds of some 3,000 to 1. */
export const STRENGTH = { mandatory: 100, usual: 12, seen: 8, suggestion: 2 } as const;
