import type { WikiLag } from '../follow/lag.js';
import { sum } from '../core/lists.js';
import type { ModelEntry } from '../train/models/history.js';
import type { FilterRate } from '../monitor/filter-rates.js';
import type { RelationReport } from '../monitor/relation-report.js';
import type { Status } from '../monitor/status.js';

/** Wiki text may hold escape sequences and line breaks, which must not steer the terminal or forge a log line. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export const shortTime = (iso: string): string => iso.replace(/\.\d+/, '');

/** Rows under their keys, in aligned columns. */
export function table(rows: readonly Record<string, unknown>[]): string {
  const names = Object.keys(rows[0] ?? {});
  const cell = (value: unknown): string =>
    printable(typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value));
  const cells = [names.map(printable), ...rows.map((row) => names.map((name) => cell(row[name] ?? null)))];
  const widths = names.map((_, i) =>
    cells.reduce((width, line) => Math.max(width, Math.min(60, line[i]?.length ?? 0)), 0),
  );
  return cells
    .map((line) =>
      line
        .map((text, i) => text.padEnd(widths[i] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function filterTable(rates: readonly FilterRate[]): string {
  return table(
    rates.map(({ at, round, epoch = 'refused', property, seen, dropped }) => ({
      at: shortTime(at),
      round,
      epoch,
      property,
      seen,
      dropped,
      rate: percent(dropped / seen),
    })),
  );
}

export function modelTable(entries: readonly ModelEntry[]): string {
  return table(
    entries.map(({ epoch, at, event, state, restores, standsIn, retired, round }) => {
      const total = (key: 'seen' | 'dropped'): number => sum(round?.filter.map((rate) => rate[key]) ?? []);
      return {
        epoch,
        at: shortTime(at),
        event: restores ? `${event} to ${restores}` : event,
        state: retired ? 'retired' : state && standsIn ? `${state}, stands in for ${standsIn}` : state,
        pages: round?.pages,
        loss: round?.losses.at(-1)?.toFixed(3),
        dropped: round && percent(total('dropped') / total('seen')),
        α: round?.alpha.toFixed(2),
        β: round?.beta.toFixed(2),
        'F1 triples': round?.score?.triples.toFixed(2),
        'F1 qualifiers': round?.score?.qualifiers.toFixed(2),
      };
    }),
  );
}

export function relationTable(report: readonly RelationReport[]): string {
  return table(
    report.map(({ relation, known, found, pages, written, f1, heldOut, advice }) => ({
      relation,
      known,
      found,
      pages,
      written,
      'held out': heldOut,
      F1: f1?.toFixed(2),
      advice,
    })),
  );
}

export function describeLag({ lagSeconds, waiting, loading }: WikiLag): string {
  const behind = lagSeconds < 120 ? `${lagSeconds} s` : `${Math.round(lagSeconds / 60)} min`;
  const queues = [
    waiting && `${count(waiting, 'changed page')} waiting`,
    loading && `${count(loading, 'page')} to load`,
  ];
  return [`${behind} behind`, ...queues.filter(Boolean)].join(', ');
}

export function describeStatus({
  revisions,
  lag,
  pages,
  facts,
  deadLetters,
  model,
  filter,
  otherLanguages,
}: Status): string[] {
  const [languages, unread] = [Object.keys(otherLanguages), sum(Object.values(otherLanguages))];
  return [
    `${count(revisions, 'revision')} of ${count(pages, 'page')}${lag ? `, and ${lag} waiting` : ''}`,
    ...(unread
      ? [`${count(unread, 'page')} with text that is not English (${languages.slice(0, 3).join(', ')})`]
      : []),
    `${count(facts.active, 'active fact')}${facts.rejected ? ` (${facts.rejected} of them rejected)` : ''} and ${facts.retracted} retracted`,
    model.epoch ? `model ${model.epoch} serves` : 'no model yet',
    `the filter dropped ${filter.dropped} of ${count(filter.seen, 'label')}`,
    count(deadLetters, 'dead letter'),
  ];
}
