import { setTimeout as sleep } from 'node:timers/promises';
import { concat, EMPTY, NEVER, type Observable } from 'rxjs';
import { memoryWatch } from '../../connectors/embedded/memory-watch.js';
import { claimWorkerName } from '../../connectors/embedded/worker-name.js';
import { chooseFolder } from '../../connectors/tables/chosen-folder.js';
import type { DecoderChoice } from '../../schemas/decoder.js';
import type { BuildPorts } from '../../topologies/build.js';
import type { StreamEvent } from '../../topologies/events.js';
import { evictPurged } from '../../topologies/evict-purged.js';
import { periodically } from '../../topologies/operators/alongside.js';
import { failIfUnreadable } from '../../topologies/operators/fail-if-unreadable.js';
import { ActivityReporter } from '../../topologies/operators/report-activity.js';
import { refresh } from '../../topologies/refresh.js';
import { system } from '../../topologies/system.js';
import { train, type TrainPorts, type TrainSettings } from '../../topologies/train.js';
import {
  ACCEPT_HINT,
  awaitingSuccessor,
  descendsFrom,
  describeWait,
  standInFor,
  type StartingModel,
} from '../train/models/succession.js';
import { ModelRegistry } from '../train/models/registry.js';
import { FIRST_INTAKE, identifyLog } from '../log/identity.js';
import { chooseKnowledgeBase, pairStores, recordProgress } from '../graph/pairing.js';
import { factsOf } from '../graph/page-facts.js';
import type { Graph } from '../core/ports/graph.js';
import { Verdicts } from '../graph/review/verdicts.js';
import type { Log } from '../core/ports/log.js';
import { UsageError } from '../core/ports/errors.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { withExtractor, type Sink } from './plugins.js';
import { TRAINING_DEFAULTS, type TrainingSettings } from './settings.js';
import { prepareSource, type SourceSettings } from './sources.js';
import type { Wiring } from './wiring.js';

/** A topology with its ports open. */
export interface Stream {
  events: Observable<StreamEvent>;
  /** Present where the stream has both the log and the graph. */
  stores?: { log: Log; graph: Graph };
}

/** How long a worker that ends waits for each last note to reach its store. */
const LAST_NOTE_MS = 3000;
/** How often a builder records its progress, which fails it if the stores have drifted apart. */
const PROGRESS_MS = 30_000;

export interface RunSettings extends TrainingSettings, SourceSettings {
  /** False keeps the serving model as it is. */
  train?: boolean;
  sink?: Sink;
}

/** Where a stream starts from. It is read first, so that a wrong file is refused before anything changes. */
interface Start {
  model?: StartingModel;
  decoder: DecoderChoice;
}

async function startOf(wiring: Wiring): Promise<Start> {
  wiring.knowledge.tables();
  return { model: wiring.model.named(), decoder: await wiring.model.decoder() };
}

/** Only a first model can follow `--profile`, so it is refused unless the model that training will start from did. */
async function checkProfile(wiring: Wiring, { profile }: TrainingSettings): Promise<void> {
  if (!profile || profile === TRAINING_DEFAULTS.profile) return;
  const named = wiring.model.named();
  const models = wiring.hasLog ? new ModelRegistry(await wiring.log()) : undefined;
  const state = await models?.state();
  const goesOn = models && state?.epoch && (!named || descendsFrom(named, state));
  const own = !goesOn
    ? (named?.files ?? wiring.model.fallback())?.spec
    : awaitingSuccessor(state)
      ? state.retired.at(-1)
      : (await models.serving())?.files.spec;
  if (own && own.profile !== profile)
    throw new UsageError(
      `--profile ${profile} can only shape a first model: pass --model none, with a new --data folder or topic prefix`,
    );
}

/** Files end `surely`. A pipe, a topic, a program's source or a drained wiki ends `once drained`, which may be never. */
function endOf(settings: SourceSettings): 'surely' | 'once drained' | 'never' {
  const { input = [], follow, wiki, drain, inputTopic, revisions } = settings;
  if (follow || (wiki && !drain)) return 'never';
  return input.length && !input.includes('-') && !wiki && !inputTopic && !revisions
    ? 'surely'
    : 'once drained';
}

/** Each model that serves has every page read again, so input with a sure end is best learned from once, at that end. */
function scheduleOf(settings: SourceSettings): TrainingSettings {
  return endOf(settings) === 'surely' ? { roundPages: Infinity, roundMinutes: Infinity } : {};
}

function trainSettings(given: TrainingSettings & SourceSettings, { decoder }: Start): TrainSettings {
  const entries = Object.entries({ ...TRAINING_DEFAULTS, ...scheduleOf(given) }).map(([name, value]) => [
    name,
    given[name as keyof TrainingSettings] ?? value,
  ]);
  return { ...(Object.fromEntries(entries) as TrainSettings), decoder };
}

/** Leaves the log with a newest model that can run, unless it has none and `--model none` is given. */
async function publishFirst(wiring: Wiring, models: ModelRegistry, named?: StartingModel): Promise<void> {
  const state = await models.state();
  if (named && !descendsFrom(named, state)) {
    if (named.warning && named.origin !== state.origin) wiring.logger.warn(named.warning);
    return models.adopt(named.files, named.origin);
  }
  const standIn = standInFor(state, () => wiring.model.starter());
  if (standIn) await models.standIn(standIn);
  const fallback = state.epoch ? undefined : wiring.model.fallback();
  if (fallback) await models.adopt(fallback);
  const retired = awaitingSuccessor(state);
  if (retired) wiring.logger.warn(describeWait(retired));
}

/** What `build` and `train` share. The starting model is published before either reads a record. */
async function openModelPorts(
  wiring: Wiring,
  { model, decoder }: Start,
  kb: KnowledgeBase,
): Promise<TrainPorts & Pick<BuildPorts, 'reader' | 'memory'>> {
  const log = await wiring.log();
  const models = new ModelRegistry(log);
  const tensors = wiring.tensors(wiring.windowFolder());
  await tensors.probe();
  const properties = await models.chooseProperties(wiring.settings.property);
  if (properties)
    wiring.logger.info(
      `Keeping only the facts of ${properties.join(', ')}, until a run is given --property all`,
    );
  await publishFirst(wiring, models, model);
  await models.amend(decoder);
  const { checkpoints, buffer } = wiring.localState();
  chooseFolder(wiring.data, wiring.knowledge.tablesFolder);
  const memory = memoryWatch(wiring.data);
  return {
    log,
    models,
    kb,
    checkpoints,
    buffer,
    memory,
    reader: withExtractor(tensors, wiring.settings.relationExtractor),
    trainer: tensors,
    starter: () => wiring.model.starter(),
  };
}

/** The graph comes first: a second process on an embedded folder must be refused before it changes anything. */
async function openAllPorts(wiring: Wiring, start: Start): Promise<BuildPorts & TrainPorts> {
  const { logger, settings } = wiring;
  const [graph, log] = [await wiring.graph(), await wiring.log()];
  const stores = { log, graph, models: new ModelRegistry(log) };
  await pairStores(stores, logger, settings.rebuild);
  const kb = await wiring.knowledge.forLinking('adopt');
  await chooseKnowledgeBase(
    graph,
    { identity: kb.identity(), mayBeNew: wiring.knowledge.hasIndexed },
    logger,
  );
  atClose(wiring, () => recordProgress(stores));
  const ports = await openModelPorts(wiring, start, kb);
  return { ...ports, graph, verdicts: new Verdicts(log) };
}

/** A last note to the stores, which may be down. */
function atClose(wiring: Wiring, note: () => Promise<void>): void {
  wiring.keep({
    close: () =>
      Promise.race([note().catch(() => undefined), sleep(LAST_NOTE_MS, undefined, { ref: false })]),
  });
}

async function reported(
  wiring: Wiring,
  role: 'run' | 'ingest' | 'build' | 'train',
  ports: Pick<BuildPorts, 'log' | 'checkpoints'> & Partial<Pick<BuildPorts, 'reader'>>,
  events: Observable<StreamEvent>,
): Promise<Observable<StreamEvent>> {
  const reporter = new ActivityReporter(ports, wiring.keep(claimWorkerName(wiring.data, role)).name);
  await reporter.report();
  atClose(wiring, () => reporter.report(true));
  const evicting = evictPurged({
    ...ports,
    openFolder: () => ({ buffer: wiring.localState().buffer, caches: wiring.caches() }),
  });
  return events.pipe(evicting, reporter.operator);
}

/**
 * Revisions that were read for another log, knowledge base or graph must be read again. Data folders keep hashes of
 * this text, so a change of its form would have all of them read their input again.
 */
async function settingOf(wiring: Wiring, log: Log, kb?: KnowledgeBase): Promise<string> {
  const { intake } = await identifyLog(log);
  if (kb) return `${wiring.logName} ${kb.fingerprint()} ${wiring.graphName} ${intake} undefined`;
  return intake === FIRST_INTAKE ? wiring.logName : `${wiring.logName} ${intake}`;
}

function writingTo(sink: Sink): BuildPorts['sink'] {
  return async (writes) =>
    sink(
      writes.map(({ page, version, facts }) => ({ page, version, facts: factsOf({ page, version }, facts) })),
    );
}

export async function openRun(wiring: Wiring, settings: RunSettings): Promise<Required<Stream>> {
  if (
    !settings.input?.length &&
    !settings.inputTopic &&
    !settings.revisions &&
    !settings.wiki &&
    !settings.follow
  )
    throw new UsageError('run needs --input FILE, --wiki NAME or --follow');
  const openSource = await prepareSource(wiring, settings);
  const start = await startOf(wiring);
  if (settings.train !== false) await checkProfile(wiring, settings);
  const ports = { ...(await openAllPorts(wiring, start)), sink: settings.sink && writingTo(settings.sink) };
  const training = settings.train === false ? undefined : { ports, settings: trainSettings(settings, start) };
  if (!training && !(await ports.models.epoch())) {
    wiring.logger.warn(
      'With --no-train and no model, pages are stored but no fact is found: pass --model DIR or starter',
    );
  }
  if (!training && awaitingSuccessor(await ports.models.state()))
    wiring.logger.warn(`With --no-train no successor comes: run once without it, or ${ACCEPT_HINT}`);
  const source = openSource({
    ...ports,
    setting: await settingOf(wiring, ports.log, ports.kb),
  });
  // Edited tables label the stored pages anew. A run that ends must have those labels before its last round.
  const ends = endOf(settings) !== 'never';
  const relabels = training && ends && ports.kb.own && (await ports.graph.stalePages(0, 1)).length > 0;
  const events = concat(relabels ? refresh(ports, () => true) : EMPTY, system(source, ports, training)).pipe(
    failIfUnreadable,
    periodically(PROGRESS_MS, () => recordProgress(ports)),
  );
  return { events: await reported(wiring, 'run', ports, events), stores: ports };
}

export async function openIngest(wiring: Wiring, settings: SourceSettings): Promise<Stream> {
  if (!settings.input?.length && !settings.inputTopic && !settings.wiki)
    throw new UsageError('ingest needs --input FILE, or --wiki NAME');
  const openSource = await prepareSource(wiring, settings);
  const ports = {
    log: await wiring.log(),
    checkpoints: wiring.localState().checkpoints,
    kb: await wiring.knowledge.open('share'),
  };
  const events = openSource({ ...ports, setting: await settingOf(wiring, ports.log) }).pipe(failIfUnreadable);
  return { events: await reported(wiring, 'ingest', ports, events) };
}

export async function openBuild(wiring: Wiring, drain: boolean): Promise<Stream> {
  const ports = await openAllPorts(wiring, await startOf(wiring));
  const events = system(drain ? EMPTY : NEVER, ports, 'elsewhere').pipe(
    periodically(PROGRESS_MS, () => recordProgress(ports)),
  );
  return { events: await reported(wiring, 'build', ports, events), stores: ports };
}

export async function openTrain(wiring: Wiring, settings: TrainingSettings, drain: boolean): Promise<Stream> {
  const start = await startOf(wiring);
  await checkProfile(wiring, settings);
  const ports = await openModelPorts(wiring, start, await wiring.knowledge.open('share'));
  const events = train(ports, trainSettings(settings, start), () => drain);
  return { events: await reported(wiring, 'train', ports, events) };
}
