// Times the BiLSTM extractor's reading and training beside the same model in PyTorch. See docs/devices.md.
// Usage: node scripts/bench/tensors.js [--engines cpu,wasm,webgpu,cuda,torch-cpu,torch-cuda] [--profiles small,paper]
//        [--tasks edit,page,train] [--rounds 15] [--inputs MOST] [--threads 2] [--python PATH] [--json]
import { parseArgs } from 'node:util';
import { markdownTable } from './figures.js';
import { compareEngines } from './tensors/compare.js';

const list = (text) => text.split(',');
const PARSERS = {
  engines: list,
  profiles: list,
  tasks: list,
  rounds: Number,
  inputs: Number,
  threads: Number,
  python: String,
};

function markdownOf({ machine, threads, rows, absent }) {
  const short = (value) => Number(value.toPrecision(3));
  const timeOf = ({ wall, cpu, batching }) =>
    `${short(wall)} (${short(cpu)})${batching ? ` + ${short(batching)}` : ''}`;
  const shown = rows.map(({ profile, engine, parameters, difference, milliseconds }) => ({
    Profile: profile,
    Engine: engine,
    ...Object.fromEntries(Object.entries(milliseconds).map(([task, time]) => [task, timeOf(time)])),
    Parameters: parameters,
    Difference: difference ? difference.toExponential(0) : 0,
  }));
  return [
    `${machine}; threads: ${threads}. Mean milliseconds, with CPU time in brackets.`,
    "After a plus is PyTorch's time to turn features into index tensors, which the other engines' times include.",
    '',
    markdownTable(shown),
    '',
    ...new Set(rows.map(({ engine, description }) => `- ${engine}: ${description}`)),
    ...absent.map(({ engine, reason }) => `- ${engine} did not run: ${reason}`),
  ].join('\n');
}

const options = Object.fromEntries(Object.keys(PARSERS).map((name) => [name, { type: 'string' }]));
const { json, ...given } = parseArgs({ options: { ...options, json: { type: 'boolean' } } }).values;
const report = await compareEngines(
  Object.fromEntries(Object.entries(given).map(([name, text]) => [name, PARSERS[name](text)])),
);
console.log(json ? JSON.stringify(report) : markdownOf(report));
if (!report.rows.length) process.exitCode = 1;
