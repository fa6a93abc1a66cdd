import { setTimeout as sleep } from 'node:timers/promises';
import { concat, EMPTY, NEVER, type Observable } from 'rxjs';
import { takeSeat } from '../../connectors/embedded/worker-seat.js';
import type { DecoderChoice, ModelFiles } from '../../schemas/model.js';
import type { BuildPorts } from '../../topologies/build.js';
import type { StreamEvent } from '../../topologies/events.js';
import { failIfUnreadable } from '../../topologies/operators/fail-if-unreadable.js';
import { ActivityReporter } from '../../topologies/operators/report-activity.js';
import { system } from '../../topologies/system.js';
import { train, type TrainPorts, type TrainSettings } from '../../topologies/train.js';
import { ModelRegistry } from '../model/registry.js';
import type { Graph } from '../ports/graph.js';
import { Verdicts } from '../review/verdicts.js';
import { BUILDERS, type Log } from '../ports/log.js';
import { UsageError } from '../ports/errors.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { TRAINING_DEFAULTS, type TrainingSettings } from './settings.js';
import { prepareSource, type SourceSettings } from './sources.js';
import type { Wiring } from './wiring.js';

/** A topology with its ports open. */
export interface Stream {
  events: Observable<StreamEvent>;
  /** Present where the stream has both the log and the graph. */
  stores?: { log: Log; graph: Graph };
}

/** How long a worker that ends waits for its last report to reach the log. */
const LAST_REPORT_MS = 3000;

export interface RunSettings extends TrainingSettings, SourceSettings {
  /** Go on with whatever arrives on the `revisions` topic. */
  follow?: boolean;
  /** False keeps the serving model as it is. */
  train?: boolean;
}

/** Where a stream starts from. It is read first, so that a wrong file is refused before anything changes. */
interface Start {
  model?: ModelFiles;
  decoder: DecoderChoice;
}

async function startOf(wiring: Wiring): Promise<Start> {
  return { model: wiring.startingModel(), decoder: await wiring.decoderChoice() };
}

/** Refuses a choice that only a first model can follow, unless the model that training will start from did. */
async function checkFirstChoices(wiring: Wiring, { profile, words }: TrainingSettings): Promise<void> {
  const unusual = Object.entries({ profile, words }).filter(
    ([name, value]) => value && value !== TRAINING_DEFAULTS[name as 'profile' | 'words'],
  );
  if (!unusual.length) return;
  const spec = (await wiring.chosenModel())?.spec;
  const own = spec && [spec.profile, spec.sizes.encoder ? 'minilm' : spec.knowsWords ? 'clusters' : 'none'];
  const ignored = own && unusual.find(([, value]) => !own.includes(value ?? ''));
  if (ignored)
    throw new UsageError(
      `--${ignored.join(' ')} can only shape a first model: pass --model none, with a new --data folder or topic prefix`,
    );
}

function trainSettings(given: TrainingSettings, { decoder }: Start): TrainSettings {
  const entries = Object.entries(TRAINING_DEFAULTS).map(([name, value]) => [
    name,
    given[name as keyof TrainingSettings] ?? value,
  ]);
  return { ...(Object.fromEntries(entries) as TrainSettings), decoder };
}

/** What `build` and `train` share. The starting model is published before either reads a record. */
async function openModelPorts(
  wiring: Wiring,
  { model, decoder }: Start,
  kb: KnowledgeBase,
): Promise<TrainPorts & Pick<BuildPorts, 'reader'>> {
  const log = await wiring.log();
  const models = new ModelRegistry(log);
  const tensors = wiring.tensors();
  await tensors.probe();
  const first = model ?? ((await models.epoch()) ? undefined : wiring.fallbackModel());
  if (first) await models.adopt(first);
  await models.amend(decoder);
  const { checkpoints, buffer } = wiring.localState();
  return { log, models, kb, checkpoints, buffer, reader: tensors, trainer: tensors };
}

/** The graph comes first: a second process on an embedded folder must be refused before it changes anything. */
async function openAllPorts(wiring: Wiring, start: Start): Promise<BuildPorts & TrainPorts> {
  const graph = await wiring.graph();
  const kb = await wiring.linkingBase('adopt');
  const ports = await openModelPorts(wiring, start, kb);
  return { ...ports, graph, properties: wiring.settings.property, verdicts: new Verdicts(ports.log) };
}

async function reported(
  wiring: Wiring,
  role: 'run' | 'ingest' | 'build' | 'train',
  ports: Pick<BuildPorts, 'log' | 'checkpoints'>,
  events: Observable<StreamEvent>,
): Promise<Observable<StreamEvent>> {
  const reporter = new ActivityReporter(ports, wiring.keep(takeSeat(wiring.data, role)).name);
  await reporter.report();
  wiring.keep({
    close: () =>
      Promise.race([
        reporter.report(true).catch(() => undefined),
        sleep(LAST_REPORT_MS, undefined, { ref: false }),
      ]),
  });
  return events.pipe(reporter.operator);
}

/**
 * Revisions that were read for another log, knowledge base, graph or choice of properties must be read again.
 * A graph that is empty after revisions were built is a new one.
 */
async function settingOf(
  wiring: Wiring,
  { log, graph, kb, checkpoints, properties }: BuildPorts,
): Promise<string> {
  const key = `graphs ${wiring.graphName}`;
  const { consumed } = await log.progress('revisions', BUILDERS);
  if (consumed && !(await graph.counts()).pages) checkpoints.set({ [key]: checkpoints.get(key) + 1 });
  return `${wiring.logName} ${kb.fingerprint()} ${wiring.graphName} ${checkpoints.get(key)} ${properties?.toSorted().join()}`;
}

export async function openRun(wiring: Wiring, settings: RunSettings): Promise<Required<Stream>> {
  if (!settings.input?.length && !settings.wiki && !settings.follow)
    throw new UsageError('run needs --input FILE, --wiki NAME or --follow');
  const openSource = await prepareSource(wiring, settings);
  const start = await startOf(wiring);
  if (settings.train !== false) await checkFirstChoices(wiring, settings);
  const ports = await openAllPorts(wiring, start);
  const training = settings.train === false ? undefined : { ports, settings: trainSettings(settings, start) };
  if (!training && !(await ports.models.epoch())) {
    wiring.logger.warn(
      'With --no-train and no model, pages are stored but no fact is found: pass --model DIR or starter',
    );
  }
  const source = openSource({ ...ports, setting: await settingOf(wiring, ports), builds: true });
  const events = system(settings.follow ? concat(source, NEVER) : source, ports, training).pipe(
    failIfUnreadable,
  );
  return { events: await reported(wiring, 'run', ports, events), stores: ports };
}

export async function openIngest(wiring: Wiring, settings: SourceSettings): Promise<Stream> {
  if (!settings.input?.length && !settings.wiki)
    throw new UsageError('ingest needs --input FILE, or --wiki NAME');
  const openSource = await prepareSource(wiring, settings);
  const ports = {
    log: await wiring.log(),
    checkpoints: wiring.localState().checkpoints,
    kb: await wiring.knowledgeBase('borrow'),
  };
  const events = openSource({ ...ports, setting: wiring.logName, builds: false }).pipe(failIfUnreadable);
  return { events: await reported(wiring, 'ingest', ports, events) };
}

export async function openBuild(wiring: Wiring, drain: boolean): Promise<Stream> {
  const ports = await openAllPorts(wiring, await startOf(wiring));
  const events = system(drain ? EMPTY : NEVER, ports);
  return { events: await reported(wiring, 'build', ports, events), stores: ports };
}

export async function openTrain(wiring: Wiring, settings: TrainingSettings, drain: boolean): Promise<Stream> {
  const start = await startOf(wiring);
  await checkFirstChoices(wiring, settings);
  const ports = await openModelPorts(wiring, start, await wiring.knowledgeBase('borrow'));
  const events = train(ports, trainSettings(settings, start), () => drain);
  return { events: await reported(wiring, 'train', ports, events) };
}
