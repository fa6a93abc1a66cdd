import type { EvidenceNode, PageNode, RemovedReason } from '../../schemas/graph.js';
import type { Prose } from '../../schemas/prose.js';
import { compareText, compareVersions, isSameRevision } from '../core/version.js';
import type { PageWrite } from '../core/ports/graph.js';
import { same } from './changes.js';
import type { StatedPage } from './joins/join-draft.js';
import { pageNode, proseOf } from './page-nodes.js';
import { quotes, statedFacts, type StatedEvidence, type StatedFact } from './stated-facts.js';

export const MAX_RETIRED_EVIDENCE = 200;

/** What a write reads of the evidence that its page already has. */
export type StoredEvidence = Omit<EvidenceNode, 'text' | 'sentences'>;
/** It has words only where they are new: where it is added or erased. */
export type DraftEvidence = StoredEvidence | EvidenceNode;

/** What one write does to facts. Each list has a fact's id once for each piece of its evidence. */
export interface WriteStep {
  written: boolean;
  /** Present if it is written. */
  page?: StatedPage;
  stated: Map<string, StatedFact>;
  added: string[];
  /** Still live, with another confidence or date, other violations, or inferred where it was stated or the reverse. */
  reweighed: string[];
  retired: string[];
  /** Retired, now or earlier, and leaving the graph. */
  dropped: string[];
}

function emptyStep(): WriteStep {
  return { written: false, stated: new Map(), added: [], reweighed: [], retired: [], dropped: [] };
}

/** An id is `<key>-<generation>`: the key stands for page, fact and sentences, and each return is a generation. */
function parseId(id: string): { key: string; generation: number } {
  const [key = '', generation] = id.split('-');
  return { key, generation: Number(generation) };
}

/** By key. Sentences that are given twice have the higher confidence. */
function statedEvidence(facts: Iterable<StatedFact>): Map<string, StatedEvidence> {
  const byKey = new Map<string, StatedEvidence>();
  for (const { evidence } of facts) {
    for (const one of evidence) {
      const twin = byKey.get(one.key);
      byKey.set(one.key, twin ? { ...one, confidence: Math.max(one.confidence, twin.confidence) } : one);
    }
  }
  return byKey;
}

function removedReason(before: PageNode, after: PageNode): RemovedReason {
  if (after.kind === 'delete' || after.kind === 'suppress') return after.kind;
  return isSameRevision(before, after) ? 'model' : 'edit';
}

function newestFirst(a: StoredEvidence, b: StoredEvidence): number {
  return compareText(b.removedAt ?? '', a.removedAt ?? '') || compareText(a.id, b.id);
}

/** A page and its evidence, in memory, as one write after another changes them. */
export class PageDraft {
  node: PageNode;
  /** Whether it took any write, and then its prose. */
  written = false;
  prose: Prose | undefined;
  /** By key. */
  private readonly live = new Map<string, DraftEvidence>();
  private retired: DraftEvidence[] = [];
  private stated = new Map<string, StatedFact>();
  private lastChange = 0;

  /**
   * A new page is stored as its first write has it, with no evidence. `quoting` has the stored facts that hold words
   * of a page, which only a suppression needs.
   */
  constructor(
    readonly stored: { node: PageNode; evidence: StoredEvidence[] },
    private readonly quoting: Set<string>,
  ) {
    this.node = stored.node;
    for (const evidence of stored.evidence) {
      if (evidence.live) this.live.set(parseId(evidence.id).key, { ...evidence });
      else this.retired.push({ ...evidence });
      this.lastChange = Math.max(this.lastChange, Date.parse(evidence.removedAt ?? evidence.addedAt));
    }
  }

  get evidence(): DraftEvidence[] {
    return [...this.live.values(), ...this.retired];
  }

  write(write: PageWrite, generation: number): WriteStep {
    const [page, step] = [pageNode(write, generation), emptyStep()];
    // An earlier generation's epochs may be those of another log.
    const held = this.node.generation < generation ? { ...this.node, epoch: 0 } : this.node;
    if (compareVersions(held, page) <= 0) {
      step.written = true;
      const facts = page.deleted ? [] : write.facts;
      step.page = { page: write.page, facts, wasStored: this.live.size + this.retired.length > 0 };
      step.stated = this.stated = statedFacts(page.id, facts, this.stated);
      this.restate(page, write.prose?.writtenOn ?? null, step);
      this.node = page;
      this.written = true;
      this.prose = proseOf(write);
    }
    if (page.kind === 'suppress') this.eraseRetired(step);
    return step;
  }

  dropRetired(): WriteStep {
    const step = emptyStep();
    this.drop(step, () => true);
    return step;
  }

  private restate(page: PageNode, writtenOn: string | null, step: WriteStep): void {
    // Writes of one batch may share a millisecond, and the page's history must still sort by time.
    const time = Math.max(Date.now(), this.lastChange + 1);
    const now = new Date(time).toISOString();
    const unmatched = statedEvidence(step.stated.values());

    for (const [key, evidence] of this.live) {
      const stated = unmatched.get(key);
      unmatched.delete(key);
      if (stated) {
        const { marks, confidence, inferred, violations } = stated;
        if (
          confidence !== evidence.confidence ||
          writtenOn !== evidence.writtenOn ||
          inferred !== evidence.inferred ||
          !same(violations, evidence.violations)
        )
          step.reweighed.push(evidence.factId);
        evidence.revisionId = page.revisionId;
        evidence.url = page.url;
        evidence.writtenOn = writtenOn;
        evidence.model = page.epoch;
        evidence.marks = marks;
        evidence.confidence = confidence;
        evidence.inferred = inferred;
        evidence.violations = violations;
      } else {
        const removal = { removedAt: now, removedBy: page.revisionId, removedTimestamp: page.timestamp };
        this.live.delete(key);
        this.retired.push({
          ...evidence,
          live: false,
          ...removal,
          removedReason: removedReason(this.node, page),
        });
        step.retired.push(evidence.factId);
      }
    }

    for (const [key, { factId, sentences, marks, confidence, inferred, violations }] of unmatched) {
      this.live.set(key, {
        id: `${key}-${this.lastGeneration(key) + 1}`,
        factId,
        text: sentences[0] ?? '',
        sentences,
        marks,
        revisionId: page.revisionId,
        url: page.url,
        writtenOn,
        model: page.epoch,
        confidence,
        inferred,
        violations,
        live: true,
        addedAt: now,
        addedBy: page.revisionId,
        addedTimestamp: page.timestamp,
        removedAt: null,
        removedBy: null,
        removedTimestamp: null,
        removedReason: null,
      });
      step.added.push(factId);
      const fact = step.stated.get(factId);
      if (fact && quotes(fact)) this.quoting.add(factId);
    }

    if (step.added.length + step.retired.length > 0) this.lastChange = time;
    if (this.retired.length > MAX_RETIRED_EVIDENCE) {
      this.retired.sort(newestFirst);
      this.drop(step, (_, index) => index >= MAX_RETIRED_EVIDENCE);
    }
  }

  private lastGeneration(key: string): number {
    const earlier = this.retired.filter(({ id }) => id.startsWith(key));
    return Math.max(0, ...earlier.map(({ id }) => parseId(id).generation));
  }

  /** Where a fact holds words of the page, its evidence is dropped instead, and the fact and those words go with it. */
  private eraseRetired(step: WriteStep): void {
    this.drop(step, ({ factId }) => this.quoting.has(factId));
    this.retired = this.retired.map((one) => ({ ...one, text: '', sentences: [], marks: '[]', url: null }));
  }

  private drop(step: WriteStep, goes: (evidence: DraftEvidence, index: number) => boolean): void {
    for (const { factId } of this.retired.filter(goes)) step.dropped.push(factId);
    this.retired = this.retired.filter((evidence, index) => !goes(evidence, index));
  }
}
