import type { ComponentChildren, JSX } from 'preact';
import type { Asked } from './ask.js';

export const number = (value: number): string => value.toLocaleString('en');
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
export const moment = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
export const entityLink = (id: string): string => `#/explore/${encodeURIComponent(id)}`;

export function Failure({ message, again }: { message: string; again?: () => void }): JSX.Element {
  return (
    <p class="failure" role="alert">
      {message.replace(/^\w(?!actstream)/, (first) => first.toUpperCase())}
      {again && <button onClick={again}>Try again</button>}
    </p>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }): JSX.Element => (
  <p class="empty">{children}</p>
);

/** The answer, as `children` draws it, or what stands in its way. */
export function Loaded<T>({
  asked,
  children,
}: {
  asked: Asked<T>;
  children: (answer: T) => ComponentChildren;
}): JSX.Element {
  const { answer, error, again } = asked;
  return (
    <>
      {error && <Failure message={error} again={again} />}
      {answer === undefined
        ? !error && (
            <p class="loading" aria-busy="true">
              Loading…
            </p>
          )
        : children(answer)}
    </>
  );
}

export function Panel({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Choice<T extends string | number>(props: {
  label: string;
  options: [T, string][];
  chosen: T;
  choose: (value: T) => void;
}): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={props.label}>
      {props.options.map(([value, name]) => (
        <button key={value} aria-pressed={value === props.chosen} onClick={() => props.choose(value)}>
          {name}
        </button>
      ))}
    </div>
  );
}

export function Table({
  columns,
  children,
}: {
  columns: string[];
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** A link that a wiki gave, if it is a web address, and else only its words. */
export function Outside({ url, children }: { url?: string; children: ComponentChildren }): JSX.Element {
  return url && /^https?:\/\//i.test(url) ? (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <>{children}</>
  );
}

export interface Highlight {
  start: number;
  end: number;
  kind: 'subject' | 'value' | 'qualifier';
  name: string;
}

/** `marks` are in order, and do not overlap. */
export function Marked({ text, marks }: { text: string; marks: readonly Highlight[] }): JSX.Element {
  return (
    <span dir="auto">
      {marks.flatMap(({ start, end, kind, name }, i) => [
        text.slice(marks[i - 1]?.end ?? 0, start),
        <mark key={start} class={kind} title={name}>
          {text.slice(start, end)}
        </mark>,
      ])}
      {text.slice(marks.at(-1)?.end ?? 0)}
    </span>
  );
}
