import { InvalidArgumentError, Option, program } from 'commander';
import { difference, mapValues, uniq } from 'es-toolkit';
import { wholeNumber } from '../../../src/app/cli/options.js';
import { TRAINING_DEFAULTS } from '../../../src/app/settings.js';
import { PROFILES } from '../../../src/core/model/profiles.js';
import { Budget } from '../../../src/train/budget.js';
import { inScratch } from '../../workspace.js';
import { MACHINE, markdownTable } from '../figures.js';
import { compareEngines, type ComparisonOptions, type EngineReport, type EngineTimes } from './compare.js';
import type { TwinProfile } from './workload.js';

const ENGINES = ['cpu', 'wasm', 'torch-cpu', 'webgpu', 'cuda', 'torch-cuda'];

function listOf(flags: string, known: readonly string[], byDefault = known): Option {
  const expected = `any of ${known.join()}`;
  return new Option(flags, expected).default(byDefault, byDefault.join()).argParser((text) => {
    if (difference(text.split(','), known).length) throw new InvalidArgumentError(`It must be ${expected}.`);
    return text.split(',');
  });
}

const options = program
  .description("Times the extractor's reading and training beside the same model in PyTorch.")
  .addOption(listOf('--engines <list>', ENGINES, ['cpu', 'torch-cpu']))
  .addOption(listOf('--profiles <list>', Object.keys(PROFILES), [TRAINING_DEFAULTS.profile]))
  .addOption(listOf('--tasks <list>', ['edit', 'page', 'train', 'layers'], ['train', 'layers']))
  .option('--rounds <n>', 'timed rounds of each task', wholeNumber(1), 15)
  .option('--inputs <n>', 'the most inputs in a round', wholeNumber(1))
  .option(
    '--threads <list>',
    'for each engine but WebAssembly, which has one',
    (text) => text.split(',').map(wholeNumber(1)),
    [1, 2],
  )
  .option('--python <path>', 'a Python with PyTorch', process.env.FACTSTREAM_PYTHON ?? 'python3')
  .option('--json', 'print JSON')
  .parse()
  .opts<Omit<ComparisonOptions, 'threads'> & { threads: number[]; profiles: TwinProfile[]; json?: true }>();

const [rows, absent]: [EngineReport[], Record<string, string>] = [[], {}];
for (const profile of options.profiles)
  for (const threads of options.threads)
    rows.push(
      ...(await inScratch((folder) => compareEngines(profile, { ...options, threads }, folder, absent))),
    );

const short = (value = 0): number => Number(value.toPrecision(3));
const timeOf = ({ wall, cpu, batching }: Partial<EngineTimes> = {}): string =>
  wall ? `${short(wall)} (${short(cpu)})${batching ? ` + ${short(batching)}` : ''}` : '–';

const { steps } = TRAINING_DEFAULTS;
const layerSteps = [...new Budget(steps, 'cpu').layerSteps(Infinity)].length;

/** The time of each task, and of the mean step of a default round. */
function timesOf({ milliseconds }: EngineReport, clock: 'wall' | 'cpu'): Record<string, number> {
  const times = mapValues(milliseconds, (own) => own?.[clock] ?? NaN);
  const round = (steps * times.train + layerSteps * times.layers) / (steps + layerSteps);
  return round ? { ...times, round } : times;
}

const ratios = rows.flatMap((row) => {
  const twin = `torch-${['cpu', 'wasm'].includes(row.engine) ? 'cpu' : 'cuda'}`;
  const peer = rows.find(
    (one) => one.engine === twin && one.profile === row.profile && one.threads === row.threads,
  );
  if (!peer || row.engine.startsWith('torch')) return [];
  const ratio = (task: string, clock: 'wall' | 'cpu'): number =>
    short(timesOf(row, clock)[task]! / timesOf(peer, clock)[task]!);
  const times = Object.keys(timesOf(row, 'wall')).map(
    (task) => `${task} ${ratio(task, 'wall')} (${ratio(task, 'cpu')})`,
  );
  return `- ${row.engine} on ${row.threads} thread(s), ${row.profile}, in times PyTorch's: ${times.join(', ')}`;
});
const table = rows.map((row) => ({
  Profile: row.profile,
  Threads: row.threads,
  Engine: row.engine,
  ...Object.fromEntries(options.tasks.map((task) => [task, timeOf(row.milliseconds[task])])),
  Parameters: row.parameters,
  Difference: row.difference && row.difference.toExponential(0),
}));
const markdown = [
  `${MACHINE}. Mean milliseconds, with CPU time in brackets.`,
  "After a plus is PyTorch's time to turn features into index tensors, which the other engines' times include.",
  `\n${markdownTable(table)}\n`,
  ...ratios,
  ...uniq(rows.map(({ engine, description }) => `- ${engine}: ${description}`)),
  ...Object.entries(absent).map(([engine, reason]) => `- ${engine} did not run: ${reason}`),
];
console.log(options.json ? JSON.stringify({ machine: MACHINE, rows, absent }) : markdown.join('\n'));
if (!rows.length) process.exitCode = 1;
