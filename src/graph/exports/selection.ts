import type { Fact, WikidataStatus } from '../../../schemas/fact.js';
import { VERDICTS } from '../../../schemas/verdict.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';

export const VERDICT_CHOICES = [...VERDICTS, 'unreviewed'] as const;

/** Which facts are wanted. What is left out lets all through, but for rejected facts. */
export interface FactSelection {
  property?: string[];
  minConfidence?: number;
  verdict?: (typeof VERDICT_CHOICES)[number][];
  wikidataStatus?: WikidataStatus[];
}

export function isSelected(
  fact: Pick<Fact, 'property' | 'confidence' | 'verdict' | 'wikidata'>,
  { property, minConfidence = 0, verdict, wikidataStatus }: FactSelection,
): boolean {
  return (
    fact.confidence >= minConfidence &&
    (property?.includes(fact.property) ?? true) &&
    (verdict?.includes(fact.verdict ?? 'unreviewed') ?? fact.verdict !== 'rejected') &&
    (wikidataStatus?.includes(fact.wikidata) ?? true)
  );
}

export interface ExportContext {
  selection: FactSelection;
  /** Opened only by a format that needs it. Its items have their `deprecated` and `unread`. */
  knowledgeBase: () => Promise<KnowledgeBase>;
  /** Told of each thing that is left out, though no filter of the user's says so. */
  leaveOut: (what: 'fact' | 'qualifier', reason: string) => void;
}
