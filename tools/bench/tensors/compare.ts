// Runs each engine in a process of its own, checks that they compute the same, and times them in turns.
import { ok } from 'node:assert/strict';
import { meanBy, sumBy } from 'es-toolkit';
import { execa } from 'execa';
import { nativeEnvironment } from '../../../connectors/tensors/native-home.js';
import { inRepository, jsonLines } from '../../workspace.js';
import { twinInputs, writeTwinFiles } from './twin-files.js';
import { hasLayers, TASKS, type TaskName, type TaskRound, type TwinProfile } from './workload.js';

const TOLERANCE = 1e-3;
/** A slow engine's warm-up and its rounds are each cut short once it has used this many CPU milliseconds on them. */
const BUDGET = { warmUp: 2500, rounds: 15_000 };
const FEWEST_ROUNDS = 3;

export interface ComparisonOptions {
  engines: string[];
  tasks: TaskName[];
  rounds: number;
  inputs?: number;
  threads: number;
  python: string;
}

/** What every engine must agree on: the logits, and the loss and gradients with dropout off. */
export interface EngineOutputs {
  description: string;
  parameters: number;
  logits: number[];
  loss: number;
  gradientNorms: Record<string, number>;
}

/** Milliseconds for each input. Only the twin times the building of its index tensors apart. */
export type EngineTimes = Record<'wall' | 'cpu' | 'batching', number>;

export interface EngineReport extends Pick<EngineOutputs, 'description' | 'parameters'> {
  profile: TwinProfile;
  threads: number;
  engine: string;
  difference: number;
  milliseconds: Partial<Record<TaskName, EngineTimes>>;
}

interface Engine {
  name: string;
  outputs: EngineOutputs;
  time: (round: TaskRound) => Promise<EngineTimes>;
}

/** Gives the engine, or the reason why this machine lacks it. */
async function start(
  name: string,
  profile: TwinProfile,
  folder: string,
  options: ComparisonOptions,
  cancelSignal: AbortSignal,
): Promise<Engine | string> {
  const torchDevice = /^torch-(.+)/.exec(name)?.[1];
  const { python, threads } = options;
  const twin = { PYTHONPATH: inRepository('tools/bench/tensors') };
  // TensorFlow would multiply in TF32 on a newer card, where the twin keeps to float32.
  const env = torchDevice
    ? twin
    : { ...nativeEnvironment(), TF_NUM_INTRAOP_THREADS: String(threads), NVIDIA_TF32_OVERRIDE: '0' };
  const run = execa({ env, cancelSignal, killSignal: 'SIGKILL', reject: false });
  const child = torchDevice
    ? run`${python} -B -m twin ${torchDevice} ${threads} ${folder}`
    : run`${process.execPath} ${import.meta.dirname}/engine.js ${name} ${profile}`;
  const lines = child.iterable();
  async function next<Reply>(): Promise<Reply> {
    const line = await lines.next();
    if (line.done) throw new Error(`${name} ended: ${(await child).message}`);
    return JSON.parse(line.value) as Reply;
  }
  const outputs = await next<EngineOutputs | { absent: string }>().catch((error: Error) => {
    const absent = /No module named 'torch'|spawn .* ENOENT/.exec(error.message)?.[0];
    return absent ? { absent } : Promise.reject(error);
  });
  if ('absent' in outputs) return outputs.absent;
  function time(round: TaskRound): Promise<EngineTimes> {
    round.most = options.inputs;
    child.stdin.write(jsonLines([{ ...round, inputs: torchDevice && twinInputs(profile, round) }]));
    return next();
  }
  return { name, outputs, time };
}

/** The largest difference: absolute for logits, and relative for the loss and each weight's gradient norm. */
function differenceOf(a: EngineOutputs, b: EngineOutputs): number {
  if (a.parameters !== b.parameters || a.logits.length !== b.logits.length) return Infinity;
  const weights = Object.keys({ ...a.gradientNorms, ...b.gradientNorms });
  return Math.max(
    ...a.logits.map((logit, i) => Math.abs(logit - Number(b.logits[i]))),
    Math.abs(a.loss / b.loss - 1),
    ...weights.map((name) => Math.abs(Number(a.gradientNorms[name]) / Number(b.gradientNorms[name]) - 1)),
  );
}

/** Engines take turns at each round, so that a change in the machine's load falls on all alike. */
async function timeInTurns(engines: Engine[], task: TaskName, rounds: number): Promise<EngineTimes[]> {
  const { warmUp, inputs } = TASKS[task];
  const spent = (times: EngineTimes[]): number => inputs * sumBy(times, ({ cpu }) => cpu);
  for (const { time } of engines) {
    const times: EngineTimes[] = [];
    while (times.length < warmUp && spent(times) < BUDGET.warmUp)
      times.push(await time({ task, round: times.length }));
  }
  const timed = engines.map(({ time }) => ({ time, times: [] as EngineTimes[] }));
  for (let round = 0; round < rounds; round++)
    for (const { time, times } of timed)
      if (round < FEWEST_ROUNDS || spent(times) < BUDGET.rounds)
        times.push(await time({ task, round: warmUp + round }));
  return timed.map(({ times }) => ({
    wall: meanBy(times, ({ wall }) => wall),
    cpu: meanBy(times, ({ cpu }) => cpu),
    batching: meanBy(times, ({ batching }) => batching),
  }));
}

/** An engine that this machine lacks is noted in `absent`. One that computes something else is an error. */
export async function compareEngines(
  profile: TwinProfile,
  options: ComparisonOptions,
  folder: string,
  absent: Record<string, string>,
): Promise<EngineReport[]> {
  const [engines, ending] = [[] as Engine[], new AbortController()];
  try {
    writeTwinFiles(profile, folder);
    for (const name of options.engines) {
      const engine = await start(name, profile, folder, options, ending.signal);
      if (typeof engine === 'string') absent[name] = engine;
      else engines.push(engine);
    }
    const reports = engines.map(({ name, outputs }): EngineReport => {
      const difference = differenceOf(outputs, engines[0]?.outputs ?? outputs);
      ok(difference < TOLERANCE, `${name} differs from ${engines[0]?.name} by ${difference} on ${profile}`);
      const { description, parameters } = outputs;
      return {
        profile,
        threads: options.threads,
        engine: name,
        description,
        parameters,
        difference,
        milliseconds: {},
      };
    });
    for (const task of options.tasks.filter((one) => one !== 'layers' || hasLayers(profile))) {
      const times = await timeInTurns(engines, task, options.rounds);
      reports.forEach(({ milliseconds }, i) => (milliseconds[task] = times[i]));
    }
    return reports;
  } finally {
    ending.abort();
  }
}
