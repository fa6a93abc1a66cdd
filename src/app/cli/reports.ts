import type { Command, Option } from 'commander';
import type { Report } from '../../evaluate/benchmark.js';
import { range } from '../../core/lists.js';
import { table } from '../format.js';
import { option, wholeNumber } from './options.js';
import { print } from './terminal.js';

export interface ReportOptions {
  seed: number;
  seeds: number;
  dev?: boolean;
  json?: boolean;
}

function cell(value: Report['rows'][number][string]): string {
  if (typeof value !== 'object') return String(value ?? '');
  const digits = Math.abs(value.mean) > 2 ? 1 : 2;
  return value.mean.toFixed(digits) + (value.sd === undefined ? '' : ` ± ${value.sd.toFixed(digits)}`);
}

export const seedsOf = ({ seed, seeds }: ReportOptions): number[] => range(seeds).map((i) => seed + i);

export const jsonOption = (): Option => option('--json', 'print one JSON object');

export const devOption = (): Option =>
  option('--dev', 'score a development split and not the test split, for tuning');

export const limitOption = (): Option =>
  option('--limit <n>', 'use only this many instances, for a quick look').argParser(wholeNumber(10));

export function reportOptions(seeds: number): Option[] {
  return [
    option('--seed <n>', 'the first seed').argParser(wholeNumber(0)).default(0),
    option('--seeds <n>', 'how many seeds to run').argParser(wholeNumber(1)).default(seeds),
    devOption(),
    jsonOption(),
  ];
}

export function describeReport({ caption, rows }: Report): string {
  const cells = rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [name, cell(value)])),
  );
  return `${table(cells)}\n\n${caption}`;
}

export function printReport(command: Command, report: Report): Promise<void> {
  const {
    profile,
    dev = false,
    json,
    seed = 0,
    seeds: count,
  } = command.opts<Partial<ReportOptions> & { profile?: string }>();
  const seeds = count === undefined ? undefined : seedsOf({ seed, seeds: count });
  if (json) return print(JSON.stringify({ benchmark: command.name(), profile, seeds, dev, ...report }));
  const notes = [
    seeds && `Seeds ${seeds.join(', ')}`,
    profile && `the ${profile} profile`,
    dev && `${seeds ? 'the' : 'The'} development split`,
  ].filter(Boolean);
  return print(describeReport(report) + (notes.length ? `\n${notes.join('; ')}.` : ''));
}
