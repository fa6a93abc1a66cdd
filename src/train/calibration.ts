import type { ModelSpec, Signature } from '../../schemas/model.js';
import { at } from '../core/lists.js';
import type { Claim, QualifierClaim } from '../decode/claims.js';
import { UNCALIBRATED } from '../decode/confidence.js';
import { pageClaims } from '../decode/decode-page.js';
import { fitCalibration, type Judged } from '../decode/fit-calibration.js';
import { LabelledFacts } from './labelled-facts.js';
import type { RereadPage } from './reread.js';
import type { Targets } from './targets.js';

/** Fits one pair of lines for the properties at the `taught` rows. Of any other, these pages say little. */
export function calibrate(
  pages: readonly RereadPage[],
  spec: ModelSpec,
  taught: readonly number[],
  targets: Targets,
): ModelSpec {
  const withLines = (calibration: Signature['calibration']): ModelSpec => ({
    ...spec,
    properties: spec.properties.map((one, row) => (taught.includes(row) ? { ...one, calibration } : one)),
  });
  const ids = new Set(taught.map((row) => at(spec.properties, row).id));
  const [facts, qualifiers]: [Judged[], Judged[]] = [[], []];
  for (const read of pages) {
    const labels = new LabelledFacts(read, spec, targets);
    const add = (to: Judged[], claim: Claim, qualifier?: QualifierClaim): void => {
      const ruling = labels.judge(claim, qualifier);
      if (ruling) to.push({ ...ruling, logit: (qualifier ?? claim).logit });
    };
    for (const claim of pageClaims(
      read.document,
      withLines({ facts: UNCALIBRATED, qualifiers: UNCALIBRATED }),
    )) {
      if (!ids.has(claim.property)) continue;
      add(facts, claim);
      for (const qualifier of claim.qualifiers) add(qualifiers, claim, qualifier);
    }
  }
  return withLines({ facts: fitCalibration(facts), qualifiers: fitCalibration(qualifiers) });
}
