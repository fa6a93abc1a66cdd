// Runs each engine in a process of its own, checks that they compute the same, and times them in turns.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { nativeEnvironment } from '../../../dist/connectors/tensors/native-home.js';
import { mean, sum } from '../../../dist/src/core/lists.js';
import { twinInputs, writeTwinFiles } from './twin-files.js';
import { TASKS } from './workload.js';

const TOLERANCE = 1e-3;
/** A slow engine's warm-up and its rounds are each cut short once it has used this many CPU milliseconds on them. */
const BUDGET = { warmUp: 2500, rounds: 7000 };
const FEWEST_ROUNDS = 3;

const DEFAULTS = {
  engines: ['cpu', 'wasm', 'torch-cpu'],
  profiles: ['small', 'paper'],
  tasks: Object.keys(TASKS),
  rounds: 15,
  threads: 2,
  python: process.env.FACTSTREAM_PYTHON ?? 'python3',
};

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

function start(name, profile, folder, { python, threads, inputs: most }) {
  const torchDevice = /^torch-(.+)/.exec(name)?.[1];
  const child = torchDevice
    ? spawn(python, ['-B', beside('twin.py'), torchDevice, threads, folder])
    : spawn(process.execPath, [beside('engine.js'), name, profile], {
        env: { ...nativeEnvironment(), TF_NUM_INTRAOP_THREADS: threads },
      });
  let trouble = '';
  child.on('error', (error) => (trouble = error.message));
  child.stderr.on('data', (text) => (trouble += text));
  child.stdin.on('error', () => {});
  const closed = new Promise((resolve) => child.on('close', resolve));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function next() {
    const { value } = await lines.next();
    if (value) return JSON.parse(value);
    await closed;
    if (!child.pid) return { error: trouble };
    throw new Error(`${name} ended: ${trouble}`);
  }
  function time(task, round) {
    const inputs = torchDevice && twinInputs(profile, { task, round, most });
    child.stdin.write(`${JSON.stringify({ task, round, most, inputs })}\n`);
    return next();
  }
  return { name, next, time, end: () => child.kill('SIGKILL') };
}

/** The largest difference: absolute for logits, and relative for the loss and each weight's gradient norm. */
function differenceOf(a, b) {
  if (a.parameters !== b.parameters || a.logits.length !== b.logits.length) return Infinity;
  const weights = Object.keys({ ...a.gradientNorms, ...b.gradientNorms });
  return Math.max(
    ...a.logits.map((logit, i) => Math.abs(logit - b.logits[i])),
    Math.abs(a.loss / b.loss - 1),
    ...weights.map((name) => Math.abs(a.gradientNorms[name] / b.gradientNorms[name] - 1)),
  );
}

/** Engines take turns at each round, so that a change in the machine's load falls on all alike. */
async function timeInTurns(engines, task, rounds) {
  const { warmUp, inputs } = TASKS[task];
  const spent = (times) => inputs * sum(times.map(({ cpu }) => cpu));
  for (const engine of engines) {
    const times = [];
    while (times.length < warmUp && spent(times) < BUDGET.warmUp)
      times.push(await engine.time(task, times.length));
  }
  const times = engines.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [i, engine] of engines.entries())
      if (round < FEWEST_ROUNDS || spent(times[i]) < BUDGET.rounds)
        times[i].push(await engine.time(task, warmUp + round));
  return times.map((own) =>
    Object.fromEntries(Object.keys(own[0]).map((kind) => [kind, mean(own.map((time) => time[kind]))])),
  );
}

async function compareOn(profile, options) {
  const folder = mkdtempSync(join(tmpdir(), 'factstream-twin-'));
  const [started, running, absent] = [[], [], []];
  try {
    writeTwinFiles(profile, folder);
    for (const name of options.engines) {
      started.push(start(name, profile, folder, options));
      const outputs = await started.at(-1).next();
      if (outputs.error) absent.push({ engine: name, reason: outputs.error });
      else running.push({ ...started.at(-1), outputs });
    }
    const rows = running.map(({ name, outputs }) => {
      const difference = differenceOf(outputs, running[0].outputs);
      if (!(difference < TOLERANCE))
        throw new Error(
          `${name} differs from ${running[0].name} by ${difference}, on the ${profile} profile`,
        );
      const { description, parameters } = outputs;
      return { profile, engine: name, description, parameters, difference, milliseconds: {} };
    });
    for (const task of options.tasks) {
      const times = await timeInTurns(running, task, options.rounds);
      rows.forEach((row, i) => (row.milliseconds[task] = times[i]));
    }
    return { rows, absent };
  } finally {
    for (const engine of started) engine.end();
    rmSync(folder, { recursive: true });
  }
}

/**
 * Gives a row for each profile and engine, with the mean wall and CPU milliseconds of one edit, page and training
 * step. An engine that this machine lacks is listed as absent. One that computes something else is an error.
 */
export async function compareEngines(given = {}) {
  const options = { ...DEFAULTS, ...given };
  const unknown = options.profiles.find((profile) => !DEFAULTS.profiles.includes(profile));
  if (unknown) throw new Error(`Only ${DEFAULTS.profiles.join(' and ')} are compared, not ${unknown}`);
  const results = [];
  for (const profile of options.profiles) results.push(await compareOn(profile, options));
  return {
    machine: `${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.versions.node}`,
    threads: options.threads,
    rows: results.flatMap(({ rows }) => rows),
    absent: results[0].absent,
  };
}
