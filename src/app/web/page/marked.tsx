import type { JSX } from 'preact';
import type { Span } from '../../../core/span.js';

export interface Highlight extends Span {
  /** Its class. */
  kind: string;
  name: string;
}

/** The highlight of an argument: `subject`, `value`, or one of these qualifiers. */
export function argument(
  { start, end, role }: Span & { role: string },
  qualifiers: readonly { property: string; propertyLabel: string }[],
): Highlight {
  const qualifier = qualifiers.find(({ property }) => property === role);
  const kind = role === 'subject' || role === 'value' ? role : 'qualifier';
  return { start, end, kind, name: qualifier?.propertyLabel ?? role };
}

/** Of marks that overlap, the one that comes earlier in `marks` is drawn. */
export function Marked({ text, marks }: { text: string; marks: readonly Highlight[] }): JSX.Element {
  const apart: Highlight[] = [];
  for (const mark of marks)
    if (apart.every(({ start, end }) => end <= mark.start || mark.end <= start)) apart.push(mark);
  apart.sort((a, b) => a.start - b.start);
  return (
    <span dir="auto">
      {apart.flatMap(({ start, end, kind, name }, i) => [
        text.slice(apart[i - 1]?.end ?? 0, start),
        <mark key={start} class={kind} title={name}>
          {text.slice(start, end)}
        </mark>,
      ])}
      {text.slice(apart.at(-1)?.end ?? 0)}
    </span>
  );
}
