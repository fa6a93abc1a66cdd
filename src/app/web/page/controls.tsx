import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Paging } from '../../../graph/browse/paging.js';
import { go, type Changes } from './address.js';
import { number } from './parts.js';

const TYPING_MS = 200;

interface Choosing<T> {
  label: string;
  options: [value: T, name: string][];
  chosen: T;
  choose: (value: T) => void;
}

export function Choice<T extends string>({ label, options, chosen, choose }: Choosing<T>): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map(([value, name]) => (
        <button key={value} type="button" aria-pressed={value === chosen} onClick={() => choose(value)}>
          {name}
        </button>
      ))}
    </div>
  );
}

export function Select({ label, options, chosen, choose }: Choosing<string>): JSX.Element {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  return (
    <select aria-label={label} value={chosen} onChange={({ currentTarget }) => choose(currentTarget.value)}>
      {all.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function PropertySelect({
  counts,
  ...choosing
}: Pick<Choosing<string>, 'chosen' | 'choose'> & {
  counts: { property: string; label: string; facts: number }[];
}): JSX.Element {
  const options = counts.map(({ property, label, facts }): [string, string] => [
    property,
    `${label} (${number(facts)})`,
  ]);
  return <Select label="Property" options={[['', 'Every property'], ...options]} {...choosing} />;
}

interface PagerProps {
  paging: Paging;
  /** What the list holds, in the plural. */
  of: string;
  /** The parameter of the address that has the page. */
  param?: string;
  /** What else changes with the page. */
  changes?: Changes;
  lastPage?: number;
}

/** It shows only where a list has several pages. */
export function Pager({
  paging,
  of,
  param = 'page',
  changes,
  lastPage = Infinity,
}: PagerProps): JSX.Element | null {
  const { page, size, total } = paging;
  const isLast = total !== undefined && page * size >= total;
  if (page === 1 && isLast) return null;
  const end = Math.min(page * size, total ?? Infinity);
  const turn = (to: number) => () => go({ ...changes, [param]: to > 1 ? to : undefined });
  return (
    <nav class="pager" aria-label={`Pages of ${of}`}>
      <span class="quiet">
        {number(Math.min((page - 1) * size + 1, end))}–{number(end)}{' '}
        {total === undefined ? `${of}, and more` : `of ${number(total)} ${of}`}
      </span>
      <button type="button" disabled={page === 1} onClick={turn(page - 1)}>
        Previous
      </button>
      <button type="button" disabled={isLast || page >= lastPage} onClick={turn(page + 1)}>
        Next
      </button>
    </nav>
  );
}

/** The text once its typing has paused. */
export function useSettled(typed: string): string {
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setText(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return text;
}

/** For a form with a text area, in which Enter alone starts a line. */
export function submitOnCtrlEnter(event: KeyboardEvent & { currentTarget: HTMLFormElement }): void {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
}
