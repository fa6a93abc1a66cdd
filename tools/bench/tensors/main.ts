import { InvalidArgumentError, Option, program } from 'commander';
import { difference, mapValues, uniq } from 'es-toolkit';
import { wholeNumber } from '../../../src/app/cli/options.js';
import { inScratch } from '../../workspace.js';
import { MACHINE, markdownTable } from '../figures.js';
import { compareEngines, type ComparisonOptions, type EngineReport, type EngineTimes } from './compare.js';
import { TWIN_PROFILES, type TwinProfile } from './workload.js';

const ENGINES = ['cpu', 'wasm', 'torch-cpu', 'webgpu', 'cuda', 'torch-cuda'];

function listOf(flags: string, known: readonly string[], byDefault = known): Option {
  const expected = `any of ${known.join()}`;
  return new Option(flags, expected).default(byDefault, byDefault.join()).argParser((text) => {
    if (difference(text.split(','), known).length) throw new InvalidArgumentError(`It must be ${expected}.`);
    return text.split(',');
  });
}

const options = program
  .description("Times the BiLSTM extractor's reading and training beside the same model in PyTorch.")
  .addOption(listOf('--engines <list>', ENGINES, ENGINES.slice(0, 3)))
  .addOption(listOf('--profiles <list>', TWIN_PROFILES))
  .addOption(listOf('--tasks <list>', ['edit', 'page', 'train']))
  .option('--rounds <n>', 'timed rounds of each task', wholeNumber(1), 15)
  .option('--inputs <n>', 'the most inputs in a round', wholeNumber(1))
  .option('--threads <n>', 'for each engine but WebAssembly, which has one', wholeNumber(1), 2)
  .option('--python <path>', 'a Python with PyTorch', process.env.FACTSTREAM_PYTHON ?? 'python3')
  .option('--json', 'print JSON')
  .parse()
  .opts<ComparisonOptions & { profiles: TwinProfile[]; json?: true }>();

const [rows, absent]: [EngineReport[], Record<string, string>] = [[], {}];
for (const profile of options.profiles)
  rows.push(...(await inScratch((folder) => compareEngines(profile, options, folder, absent))));

const short = (value = 0): number => Number(value.toPrecision(3));
const timeOf = ({ wall, cpu, batching }: Partial<EngineTimes> = {}): string =>
  `${short(wall)} (${short(cpu)})${batching ? ` + ${short(batching)}` : ''}`;
const table = rows.map((row) => ({
  Profile: row.profile,
  Engine: row.engine,
  ...mapValues(row.milliseconds, timeOf),
  Parameters: row.parameters,
  Difference: row.difference && row.difference.toExponential(0),
}));
const markdown = [
  `${MACHINE}; threads: ${options.threads}. Mean milliseconds, with CPU time in brackets.`,
  "After a plus is PyTorch's time to turn features into index tensors, which the other engines' times include.",
  `\n${markdownTable(table)}\n`,
  ...uniq(rows.map(({ engine, description }) => `- ${engine}: ${description}`)),
  ...Object.entries(absent).map(([engine, reason]) => `- ${engine} did not run: ${reason}`),
];
console.log(
  options.json
    ? JSON.stringify({ machine: MACHINE, threads: options.threads, rows, absent })
    : markdown.join('\n'),
);
if (!rows.length) process.exitCode = 1;
