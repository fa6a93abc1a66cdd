import type { Evidence, Mark } from '../../schemas/fact.js';
import type { Sentence } from '../../schemas/prose.js';

/** A mark in that sentence, with its place in the text as it was given, if the parser kept track of that. */
export function traced(mark: Mark, { origins }: Pick<Sentence, 'origins'> = {}): Mark {
  const { sentence, start, end, role } = mark;
  const originOf = (position: number): number => {
    const [from = 0, origin = 0] = origins?.findLast(([from]) => from <= position) ?? [];
    return origin + position - from;
  };
  return {
    sentence,
    start,
    end,
    role,
    ...(origins && { given: { start: originOf(start), end: originOf(end - 1) + 1 } }),
  };
}

export function spansOf(marks: readonly Mark[] = []): Pick<Evidence, 'spans'> {
  const spans = marks.flatMap(({ role, given }) => (given ? [{ role, ...given }] : []));
  return spans.length ? { spans: spans.sort((a, b) => a.start - b.start) } : {};
}
