import { randomUUID } from 'node:crypto';
import { Reviewer, type Addition, type Verdict, type VerdictMessage } from '../../../schemas/verdict.js';
import { sortedUnion } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { FactRecord } from '../../core/ports/graph.js';
import { describeFact } from '../browse/shown-facts.js';
import { same } from '../changes.js';
import { restatePages, type Reading } from './restate.js';
import { applyToSubjects, asMessage, verdictOn, type ReviewPorts, type Stated } from './review.js';
import { StaleViewError, standingOf, type Standing } from './standing.js';
import { hashed, standingOn } from './verdicts.js';

export interface JudgePorts extends ReviewPorts {
  /** It is opened only for a fact that is added or taken away, since its page must then be read again. */
  reading: () => Promise<Reading>;
}

export interface Judging {
  /** Who judges. Only a named reviewer can undo. */
  reviewer?: string;
  /** The verdict that the reviewer was shown, or null for none. Without it, any other is overturned. */
  seen?: Verdict | null;
}

interface Resendable extends Judging {
  /** An id of this action's own. Without it, a clearing that is sent again also clears what the fact then inherits. */
  turn?: string;
}

export interface JudgedFact extends FactRecord {
  standing?: Standing;
}

export interface Outcome {
  /** The facts that were named, and every other reading whose verdict changed with theirs, as they are now. */
  facts: JudgedFact[];
  /** The verdicts of other reviewers that those facts had, and have no longer. */
  overturned: Standing[];
}

export function judged({ verdicts }: ReviewPorts, fact: FactRecord): JudgedFact {
  const given = verdicts.on(fact);
  return { ...fact, verdict: given?.verdict ?? undefined, standing: given && standingOf(given) };
}

export function additionsOf({ verdicts }: ReviewPorts, { id }: Pick<Stated, 'id'>): Addition[] | undefined {
  const last = verdicts.lastOn(id);
  return last?.verdict ? last.added : undefined;
}

/** Throws `UsageError` if one is unknown. */
export async function knownFacts({ graph }: ReviewPorts, ids: string[]): Promise<FactRecord[]> {
  const facts = await graph.facts(ids);
  const known = new Set(facts.map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined)
    throw new UsageError(
      `There is no fact ${unknown.slice(0, 40)}: "factstream review list" gives their ids`,
    );
  return facts;
}

export function nameOf(reviewer: string): string {
  const { data } = Reviewer.safeParse(reviewer);
  if (data === undefined) throw new UsageError("A reviewer's name must have from 1 to 100 characters");
  return data;
}

/** Names the pages on which the message adds its fact, or takes an added one away. */
function withMends({ verdicts }: ReviewPorts, message: VerdictMessage): VerdictMessage {
  const [before, after] = [verdicts.lastOn(message.fact), message].map(
    (one) => (one?.verdict && one.added) || [],
  );
  const pages = [...before!, ...after!].map(({ page }) => page);
  return { ...message, mends: same(before, after) ? undefined : sortedUnion([pages]) };
}

/** Appends messages on these facts, and brings the graph into line. */
async function settle(
  ports: JudgePorts,
  facts: readonly Stated[],
  messages: VerdictMessage[],
  reviewer: string | undefined,
): Promise<Outcome> {
  const { log, verdicts } = ports;
  const marked = messages.map((message) => withMends(ports, message));
  const pages = sortedUnion(marked.map(({ mends = [] }) => mends));
  const reading = pages.length ? await ports.reading() : undefined;
  const earlier = new Map(facts.map(({ subject }) => [subject.id, verdicts.about(subject.id)]));
  await log.append('verdicts', marked.map(asMessage));
  await verdicts.catchUp();
  if (reading) await restatePages({ ...ports, ...reading }, pages);
  const named = new Set(facts.map(({ id }) => id));
  const [changed, overturned] = [[] as JudgedFact[], new Set<VerdictMessage>()];
  await applyToSubjects(ports, facts, (fact) => {
    const before = standingOn(hashed(fact), earlier.get(fact.subject.id) ?? []);
    const isChanged = (before?.verdict ?? undefined) !== verdicts.of(fact);
    if (named.has(fact.id) || (isChanged && fact.status === 'active')) changed.push(judged(ports, fact));
    if (isChanged && before && before.by !== reviewer) overturned.add(before);
  });
  return { facts: changed, overturned: [...overturned].map(standingOf) };
}

function staleView(facts: readonly Stated[], other: VerdictMessage): StaleViewError {
  const fact = facts.find(({ id }) => id === other.fact) ?? facts[0];
  return new StaleViewError(fact ? describeFact(fact) : `Fact ${other.fact}`, standingOf(other));
}

/** Gives the messages as one turn. It throws `StaleViewError` if the log has another reviewer's before one of them. */
export async function takeTurn(
  ports: JudgePorts,
  facts: readonly Stated[],
  messages: VerdictMessage[],
  reviewer: string | undefined,
  turn: string = randomUUID(),
): Promise<Outcome> {
  const by = reviewer === undefined ? undefined : nameOf(reviewer);
  const signed = messages.map((message) => ({ ...message, by, turn }));
  const known = signed.map((message) => ports.verdicts.barring(message)).find(Boolean);
  if (known) throw staleView(facts, known);
  const outcome = await settle(ports, facts, signed, by);
  const raced = ports.verdicts.turns.get(turn)?.barredBy;
  if (raced) throw staleView(facts, raced);
  return outcome;
}

/**
 * Gives all the facts one verdict. Null takes back the one that each has, though it be inherited. If a fact is unknown,
 * none is changed. A verdict that is sent twice counts once.
 */
export async function review(
  ports: JudgePorts,
  ids: string[],
  verdict: Verdict | null,
  { reviewer, seen, turn }: Resendable = {},
): Promise<Outcome> {
  const facts = await knownFacts(ports, ids);
  await ports.verdicts.catchUp();
  if (turn && ports.verdicts.turns.get(turn)) return takeTurn(ports, facts, [], reviewer, turn);
  const messages = facts.flatMap((fact): VerdictMessage[] => {
    const standing = ports.verdicts.on(fact);
    const given = { ...verdictOn(fact, verdict, additionsOf(ports, fact)), seen };
    if (!verdict) return standing ? [{ ...standing, at: given.at, verdict, seen, undoes: undefined }] : [];
    const isRepeated =
      standing?.fact === fact.id &&
      standing.verdict === verdict &&
      reviewer !== undefined &&
      standing.by === nameOf(reviewer) &&
      standing.sentences.join() === given.sentences.join();
    return isRepeated ? [] : [given];
  });
  return takeTurn(
    ports,
    facts,
    [...new Map(messages.map((one) => [one.fact, one])).values()],
    reviewer,
    turn,
  );
}

/** The facts of the turn that `undo` would take back. */
export async function undoable(ports: ReviewPorts, reviewer: string): Promise<JudgedFact[]> {
  await ports.verdicts.catchUp();
  const { steps = [] } = ports.verdicts.turns.lastOf(nameOf(reviewer)) ?? {};
  return (await ports.graph.facts(steps.map(({ given }) => given.fact))).map((fact) => judged(ports, fact));
}

/**
 * Puts back what stood before the reviewer's last turn. A fact that another has judged since stays as it is, and
 * `StaleViewError` says so. Either way, the next call goes on to the turn before.
 */
export async function undo(ports: JudgePorts, reviewer: string): Promise<Outcome> {
  const [{ graph, verdicts }, by] = [ports, nameOf(reviewer)];
  await verdicts.catchUp();
  const turn = verdicts.turns.lastOf(by);
  if (!turn) throw new UsageError(`${by} has nothing to undo`);
  const messages = turn.steps.map(({ given, before }) => ({
    ...(before ?? { ...given, verdict: null, turn: undefined }),
    undoes: turn.id,
  }));
  const facts = await graph.facts(messages.map(({ fact }) => fact));
  const outcome = await settle(ports, facts, messages, by);
  const other = messages.flatMap(({ fact, turn }) => {
    const last = verdicts.lastOn(fact);
    return last && last.turn !== turn ? [last] : [];
  });
  if (other[0]) throw staleView(facts, other[0]);
  return { ...outcome, overturned: [] };
}
