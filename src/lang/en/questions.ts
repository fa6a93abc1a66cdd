import type { Kind } from '../../../schemas/encoder.js';

const ASKS: [RegExp, Kind[]][] = [
  [/\b(?:when|(?:what|which) (?:year|month|day|date)|how (?:old|long ago))\b/i, ['time']],
  [/\bhow (?:many|much)\b/i, ['quantity']],
  [/\bwhere\b/i, ['place']],
  [/\b(?:who|whom|whose)\b/i, ['person', 'organization']],
];

export function askedKinds(question: string): Kind[] {
  const found = ASKS.flatMap(([words, kinds]) => {
    const start = question.search(words);
    return start < 0 ? [] : { start, kinds };
  });
  // A later one opens a clause, as in "who led Halm when it was sold?".
  return found.sort((a, b) => a.start - b.start)[0]?.kinds ?? [];
}
