import type { ComponentChildren, JSX } from 'preact';
import type { Asked } from './ask.js';

export const number = (value: number): string => value.toLocaleString('en');
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
export const moment = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
export const count = (how: number, noun: string): string => `${number(how)} ${noun}${how === 1 ? '' : 's'}`;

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

/** The answer, as `children` draws it, or what stands in its way. With `keep`, the last one stays, dimmed, until then. */
export function Loaded<T>({
  asked: { answer, error, last, again },
  keep,
  children,
}: {
  asked: Asked<T>;
  keep?: boolean;
  children: (answer: T) => ComponentChildren;
}): JSX.Element {
  const shown = answer ?? (keep ? last : undefined);
  return (
    <>
      {error && <Failure message={error} again={again} />}
      {shown === undefined ? (
        !error && (
          <p class="loading" aria-busy="true">
            Loading…
          </p>
        )
      ) : (
        <div class="loaded" aria-busy={answer === undefined}>
          {children(shown)}
        </div>
      )}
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
        <h2 dir="auto">{title}</h2>
        {tools}
      </header>
      {children}
    </section>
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
