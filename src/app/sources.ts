import { concat, defer, EMPTY, merge, Subject, switchMap, tap, type Observable } from 'rxjs';
import { openInput } from '../../connectors/files/input-file.js';
import { openFolder } from '../../connectors/files/input-folder.js';
import { isFolder } from '../../connectors/files/records.js';
import type { InputSettings } from '../../connectors/files/input-settings.js';
import type { StreamEvent } from '../../topologies/events.js';
import { follow } from '../../topologies/follow.js';
import { ingestion } from '../../topologies/ingest.js';
import { sequence } from '../../topologies/operators/sequence.js';
import { backpressure } from '../../topologies/sources/backpressure.js';
import { digest } from '../core/identity.js';
import { noteKept, noticeLoss, recallSent } from '../follow/recall.js';
import { PageScope } from '../follow/scope.js';
import { UsageError } from '../core/ports/errors.js';
import type { GraphBrowser } from '../core/ports/graph.js';
import { EMPTY_KNOWLEDGE_BASE, type KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Folder, Input } from '../core/ports/input.js';
import type { Checkpoints } from '../core/ports/local-state.js';
import type { Log } from '../core/ports/log.js';
import { inputOf, type Source } from './revisions.js';
import { readScope, type ScopeSettings } from './scope.js';
import { DEFAULT_COALESCE_SECONDS } from './settings.js';
import { sinceTime } from './since.js';
import type { Wiring } from './wiring.js';

const RECALLED =
  "follow.sqlite was lost, so the graph's pages are taken as sent. On a wiki, start with --backfill to find newer pages";

/** Where revisions come from: files first, and then the live wiki. */
export interface SourceSettings extends InputSettings, ScopeSettings {
  /** Files or folders; `-` is standard input. */
  input?: string[];
  /** A Kafka topic of JSON records, which is read after them. */
  inputTopic?: string;
  /** Go on with what comes to the folders and that topic, and in a run with whatever arrives on the `revisions` topic. */
  follow?: boolean;
  /** A program's own revisions, which are read after the files. A malformed one becomes a dead letter. */
  revisions?: Source;
  wiki?: string;
  /** Load the scope's present pages from the wiki. */
  backfill?: boolean;
  /** The time from which a first run reads the wiki's changes. */
  since?: string;
  coalesceSeconds?: number;
  /** End once the wiki's changes from before the start are done. */
  drain?: boolean;
}

interface SourcePorts {
  log: Log;
  checkpoints: Checkpoints;
  kb: KnowledgeBase;
  /** Names all beyond the scope that decides what comes of a revision. When it changes, pages are read again. */
  setting: string;
  /** Present if this process builds too. */
  graph?: GraphBrowser;
}

/** Checks the settings before any store is opened, and gives what makes the source once they are. */
export async function prepareSource(
  wiring: Wiring,
  settings: SourceSettings,
): Promise<(ports: SourcePorts) => Observable<StreamEvent>> {
  const {
    backfill = false,
    drain = false,
    coalesceSeconds = drain ? 0 : DEFAULT_COALESCE_SECONDS,
  } = settings;
  let opened = EMPTY_KNOWLEDGE_BASE;
  const context = { logger: wiring.logger, kb: async () => opened };
  const inputs: (Input | Folder)[] = (settings.input ?? []).map((path) =>
    isFolder(path)
      ? openFolder(path, settings, context, wiring.ownPaths)
      : openInput(path, settings, context),
  );
  if (settings.revisions) inputs.push(inputOf(settings.revisions));
  const rules = await readScope(settings);
  if (settings.inputTopic) inputs.push(await wiring.topicInput(settings.inputTopic, settings));
  const since = settings.since === undefined ? undefined : Date.parse(sinceTime(settings.since));
  const services = settings.wiki === undefined ? undefined : await wiring.services();
  const needsWiki = Object.entries({ backfill, since, 'category-depth': rules.categoryDepth }).find(
    ([, given]) => given,
  );
  if (needsWiki && !services) throw new UsageError(`--${needsWiki[0]} needs a live wiki: pass --wiki`);

  return ({ log, checkpoints, kb, graph, ...rest }) => {
    if (rules.types.length && !kb.fingerprint())
      throw new UsageError('--type needs --wikidata, which knows the types');
    opened = kb;
    const setting = digest(rest.setting + JSON.stringify(rules));
    const builds = graph !== undefined;
    const isLost = noticeLoss(checkpoints, {
      exists: () => wiring.hasFollowStores,
      follows: services?.wiki !== undefined,
      canRecall: builds,
    });
    const stores = wiring.followStores();
    if (!isLost) noteKept(checkpoints);
    const ports = {
      log,
      checkpoints,
      kb,
      holdings: wiring.localState().holdings,
      scope: new PageScope(rules, kb),
      storeOf: (source: string) => stores.of(source),
    };
    const recall = async (from: GraphBrowser): Promise<StreamEvent> => {
      await recallSent(ports, from);
      noteKept(checkpoints);
      return { type: 'notice', message: RECALLED };
    };
    const { present, changes } = ingestion(ports, inputs, setting, builds ? backpressure(log) : undefined);
    const filesRead = new Subject<void>();
    const files = concat(
      isLost && graph ? sequence([defer(() => recall(graph))]) : [],
      present.pipe(tap({ complete: () => filesRead.next() })),
    );
    const later = settings.follow ? filesRead.pipe(switchMap(() => changes)) : EMPTY;
    if (!services?.wiki) return merge(later, files);
    const prefetch = builds && wiring.sites.wikibase !== undefined;
    const live = follow(
      { ...ports, wiki: services.wiki, feeds: () => services.feeds() },
      { setting, coalesceMs: coalesceSeconds * 1000, since, backfill, drain, prefetch },
      files,
    );
    return merge(later, live);
  };
}
