import type { LabelledPage } from '../../schemas/groups.js';
import type { HeldOutScore, ModelSpec, Signature } from '../../schemas/model.js';
import { valueKey } from '../core/identity.js';
import { at, groupBy } from '../core/lists.js';
import type { Relation } from '../core/ports/knowledge-base.js';
import { tripleOf } from '../core/relations.js';
import { f1Of } from '../train/f1.js';
import type { ModelEntry } from '../train/models/history.js';
import { MIN_WITNESSES } from '../train/targets.js';

/** A score on fewer held-out facts is mostly luck. */
const LEAST_HELD_OUT = 5;
const GOOD_F1 = 0.6;

/** How well the text has taught one of the user's relations. */
export interface RelationReport {
  relation: string;
  /** Its facts in the tables. */
  known: number;
  /** The known facts whose subject and object share a sentence, and the pages on which they do. These are its examples. */
  found: number;
  pages: number;
  /** Its active facts in the graph. */
  written: number;
  /** The serving model's F1 on the `heldOut` examples that it never trained on. Null where there are none. */
  f1: number | null;
  heldOut: number;
  needsExamples: boolean;
  advice: string;
}

export interface Lessons {
  relations: readonly Relation[];
  /** The pages that rounds draw on. */
  pages: readonly LabelledPage[];
  /** The serving model's. */
  spec?: ModelSpec;
  history: readonly ModelEntry[];
  /** By relation. */
  written: ReadonlyMap<string, number>;
}

/** The last that was measured of the model that serves. A refused round scores it too. */
function servingScore(history: readonly ModelEntry[]): HeldOutScore | undefined {
  const last = history.findLast(({ event, round }) =>
    event === 'refused' ? round?.servingScore : event !== 'amended',
  );
  if (last?.event === 'refused') return last.round?.servingScore;
  return (last?.restores ? history.find(({ epoch }) => epoch === last.restores) : last)?.round?.score;
}

function shortfall(
  { pages, f1, heldOut }: Pick<RelationReport, 'pages' | 'f1' | 'heldOut'>,
  signature?: Signature,
): string | undefined {
  if (!signature) return pages ? 'not learned yet' : 'no sentence has a known fact';
  if (f1 !== null && heldOut >= LEAST_HELD_OUT && f1 < GOOD_F1) return 'its score is low';
  if (signature.tuned) return undefined;
  if (pages < MIN_WITNESSES) return 'learned from few pages';
  return heldOut < LEAST_HELD_OUT ? 'too few to score it' : undefined;
}

export function reportRelations({ relations, pages, spec, history, written }: Lessons): RelationReport[] {
  const scores = new Map(servingScore(history)?.properties?.map((one) => [one.property, one]));
  const uses = groupBy(
    pages.flatMap((page) => page.labels.map((label) => ({ page, label }))),
    ({ label }) => label.property,
  );
  return relations.map((relation) => {
    const [own = [], counts] = [uses.get(relation.property), scores.get(relation.property)];
    const triples = own.map(({ page: { things }, label }) =>
      tripleOf(relation, valueKey(at(things, label.subject).value), valueKey(at(things, label.value).value)),
    );
    const figures = {
      known: relation.known,
      found: new Set(triples).size,
      pages: new Set(own.map(({ page }) => page)).size,
      written: written.get(relation.id) ?? 0,
      f1: counts?.wanted ? f1Of([counts]) : null,
      heldOut: counts?.wanted ?? 0,
    };
    const signature = spec?.properties.find(({ id }) => id === relation.property);
    const lack = shortfall(figures, signature);
    const enough = signature?.tuned ? `enough: the model knows ${relation.property}` : 'enough';
    const advice = lack ? `add examples: ${lack}` : enough;
    return { relation: relation.id, ...figures, needsExamples: lack !== undefined, advice };
  });
}
