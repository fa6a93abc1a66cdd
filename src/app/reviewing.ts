import { userInfo } from 'node:os';
import { once } from 'es-toolkit/function/once';
import { originOf } from '../../connectors/files/file-origin.js';
import type { Fact } from '../../schemas/fact.js';
import type { Verdict } from '../../schemas/verdict.js';
import { UsageError } from '../core/ports/errors.js';
import type { SharedGraph } from '../core/ports/graph.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Log } from '../core/ports/log.js';
import { SILENT } from '../core/ports/logger.js';
import type { Reader } from '../core/ports/reader.js';
import { plainFact } from '../graph/rebuild-facts.js';
import { joinEntities, JoinRequest, undoJoin, type JoinedEntity } from '../graph/review/join-entities.js';
import { review, undo, type JudgePorts, type Outcome } from '../graph/review/judge.js';
import { parsed, type Correction, type NewFact } from '../graph/review/mend-requests.js';
import { addFact, correctFact } from '../graph/review/mend.js';
import type { Standing } from '../graph/review/standing.js';
import { Verdicts } from '../graph/review/verdicts.js';
import { unlessItFails } from '../log/traces.js';
import { ModelRegistry } from '../train/models/registry.js';
import type { Options } from './library.js';
import { withExtractor } from './plugins.js';
import { Wiring } from './wiring.js';

/** A container's user may have no name. */
export const defaultReviewer = (): string => unlessItFails(() => userInfo().username) ?? 'unnamed';

/** Each is opened when it is first needed. The reader has processes of its own, apart from any stream's. */
export function lazyParts(wiring: Wiring): {
  knowledgeBase: () => Promise<KnowledgeBase>;
  reader: () => Reader;
} {
  return {
    knowledgeBase: once(() => wiring.knowledge.open('borrow')),
    reader: once(() => withExtractor(wiring.tensors(), wiring.settings.relationExtractor)),
  };
}

/** What reads a stored page. With another knowledge base, the page would get other facts. */
export function lazyReading(
  wiring: Wiring,
  { log, graph }: { log: Log; graph: SharedGraph },
  { knowledgeBase, reader } = lazyParts(wiring),
): JudgePorts['reading'] {
  const models = new ModelRegistry(log);
  return async () => {
    const [kb, { identity }] = [await knowledgeBase(), await graph.state()];
    if (identity.knowledgeBase !== null && identity.knowledgeBase !== (kb.identity() ?? ''))
      throw new UsageError(
        "The graph was built with another knowledge base: give its run's --wikidata, --wiki or --kb, or after editing the tables run once more",
      );
    return { graph, models, kb, reader: reader(), starter: () => wiring.model.starter() };
  };
}

export async function reviewPorts(wiring: Wiring): Promise<JudgePorts> {
  const stores = await wiring.ownStores();
  return { ...stores, verdicts: new Verdicts(stores.log), reading: lazyReading(wiring, stores) };
}

/** The id of the page that was read from the file of this name, or else the name. */
async function pageOfFile(ports: JudgePorts, name: string): Promise<string> {
  const pageId = unlessItFails(() => originOf(name).scope);
  const [own] = pageId
    ? await ports.graph.select(
        'MATCH (p:Page) WHERE p.pageId = $pageId AND p.deleted = false RETURN p.id AS id',
        { pageId },
      )
    : [];
  return own ? String(own.id) : name;
}

/** As `addFact`, where the page may also be named by the file that it was read from. */
export async function addToFileOrPage(ports: JudgePorts, fact: NewFact, reviewer: string): Promise<Outcome> {
  return addFact(ports, { ...fact, page: await pageOfFile(ports, fact.page) }, { reviewer });
}

/** The same for `joinEntities`. */
export const joinOnFileOrPage: typeof joinEntities = async (ports, request, join, reviewer) => {
  const { one, other } = parsed(JoinRequest, request);
  const placed = typeof other === 'string' ? other : { page: await pageOfFile(ports, other.page) };
  return joinEntities(ports, { one, other: placed }, join, reviewer);
};

export interface ReviewOptions extends Options {
  /** Who judges. By default, your login name. */
  reviewer?: string;
}

export interface ReviewOutcome {
  /** The facts that were named, and every other reading whose verdict changed with theirs. */
  facts: Fact[];
  /** The verdicts of other reviewers that gave way. */
  overturned: Standing[];
}

/** What `factstream review` does. */
export interface Review {
  /**
   * Null clears. `seen` is the verdict that you last read, or null for none: if another reviewer has changed it since,
   * the call is rejected with `StaleViewError`.
   */
  judge(ids: string[], verdict: Verdict | null, view?: { seen?: Verdict | null }): Promise<ReviewOutcome>;
  /** Adds a fact that a stored page states and the model missed. It stays while its sentence does, or until it is cleared. */
  add(fact: NewFact): Promise<ReviewOutcome>;
  /** Rejects a fact, and adds it with another value or other qualifiers. */
  correct(id: string, correction: Correction, view?: { seen?: Verdict | null }): Promise<ReviewOutcome>;
  /** Says that two entities, each given by its id or its label, are one thing. */
  merge(one: string, other: string): Promise<JoinedEntity[]>;
  /** Says that they are two things, or that a page means a namesake of `one`. */
  keepApart(one: string, other: string | { page: string }): Promise<JoinedEntity[]>;
  /** Takes back either, whoever said it. */
  clearJoin(one: string, other: string | { page: string }): Promise<JoinedEntity[]>;
  /** Takes back this reviewer's last call, even that of an earlier program. */
  undo(): Promise<ReviewOutcome>;
  close(): Promise<void>;
}

function plainOutcome({ facts, overturned }: Outcome): ReviewOutcome {
  return {
    facts: facts.map((fact) => plainFact({ ...fact, evidence: fact.evidence.filter(({ live }) => live) })),
    overturned,
  };
}

/** Opens the graph for mending, also while another process writes it. Close it when done. */
export async function openReview(given: ReviewOptions = {}): Promise<Review> {
  const { logger = SILENT, reviewer = defaultReviewer(), ...options } = given;
  const wiring = new Wiring(options, logger);
  const ports = await reviewPorts(wiring).catch(async (error: unknown) => {
    await wiring.close();
    throw error;
  });
  return {
    judge: (ids, verdict, view) => review(ports, ids, verdict, { ...view, reviewer }).then(plainOutcome),
    add: (fact) => addToFileOrPage(ports, fact, reviewer).then(plainOutcome),
    correct: (id, correction, view) =>
      correctFact(ports, id, correction, { ...view, reviewer }).then(plainOutcome),
    merge: (one, other) => joinOnFileOrPage(ports, { one, other }, 'same', reviewer),
    keepApart: (one, other) => joinOnFileOrPage(ports, { one, other }, 'apart', reviewer),
    clearJoin: (one, other) => joinOnFileOrPage(ports, { one, other }, null, reviewer),
    undo: async () =>
      (await undoJoin(ports, reviewer))
        ? { facts: [], overturned: [] }
        : undo(ports, reviewer).then(plainOutcome),
    close: () => wiring.close(),
  };
}
