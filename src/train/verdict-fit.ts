import type { LabelledPage, Triple } from '../../schemas/groups.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Thing } from '../core/document.js';
import { at, mean } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import { sigmoid } from '../core/odds.js';
import { isReviewed } from '../core/reviewed.js';
import { claimsOf, keyOf, tripleKey, type Claim } from '../decode/claims.js';
import type { GivenEncoder } from './documents.js';
import { reread, thingsRead, type RereadPage } from './reread.js';
import { withinBudget } from './sample.js';

/** In characters. */
const BUDGET = 200_000;

const chanceOf = (read?: { logit: number }): number => (read ? sigmoid(read.logit) : 0);

/** For each thing that a reviewer said on the page, the chance that the model gives it. */
function chancesOn(read: RereadPage, spec: ModelSpec): number[] {
  const [{ page, document }, things] = [read, thingsRead(read)];
  const claims = new Map(claimsOf(document, spec).map((claim) => [keyOf(claim), claim]));
  const thingAt = (n: number): Thing => at(things, n);
  const claimOf = ({ subject, property, value }: Triple): Claim | undefined =>
    claims.get(tripleKey(thingAt(subject), property, thingAt(value)));
  const ofLabels = page.labels.flatMap((label) => {
    const claim = claimOf(label);
    const ofQualifier = ({ role, thing }: { role: string; thing: number }): number =>
      chanceOf(claim?.qualifiers.find((one) => one.property === role && one.thing === thingAt(thing)));
    return [
      ...(label.reviewed ? [chanceOf(claim), ...label.qualifiers.map(ofQualifier)] : []),
      ...(label.rejectedQualifiers ?? []).map((one) => 1 - ofQualifier(one)),
    ];
  });
  return [...ofLabels, ...(page.rejected ?? []).map((triple) => 1 - chanceOf(claimOf(triple)))];
}

/** Whether a model agrees more with the reviewers than the one that serves. With no verdict, it does not. */
export async function fitsVerdictsBetter(
  sample: readonly LabelledPage[],
  model: Model,
  serving: Model,
  given: GivenEncoder,
): Promise<boolean> {
  const pages = withinBudget(sample.filter(isReviewed), BUDGET);
  const [read = [], served = []] = await reread(pages, [model, serving], given);
  const fit = (some: RereadPage[], { spec }: Model): number =>
    mean(some.flatMap((page) => chancesOn(page, spec)));
  return fit(read, model) > fit(served, serving);
}
