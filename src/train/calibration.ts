import type { Calibrations } from '../../schemas/decoder.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Claim, QualifierClaim } from '../decode/claims.js';
import { pageClaims } from '../decode/decode-page.js';
import { fitCalibration, type Judged } from '../decode/fit-calibration.js';
import { LabelledFacts } from './labelled-facts.js';
import type { RereadPage } from './reread.js';
import type { Targets } from './targets.js';

/** Fits the lines of the taught claims afresh. The others were fitted to a broad corpus, and a stream says little of them. */
export function calibrate(pages: readonly RereadPage[], spec: ModelSpec, targets: Targets): Calibrations {
  const untaught = { ...spec.calibration, taught: undefined };
  const [facts, qualifiers]: [Judged[], Judged[]] = [[], []];
  for (const read of pages) {
    const labels = new LabelledFacts(read, spec, targets);
    const add = (to: Judged[], claim: Claim, qualifier?: QualifierClaim): void => {
      const ruling = labels.judge(claim, qualifier);
      if (ruling) to.push({ ...ruling, logit: (qualifier ?? claim).logit });
    };
    for (const claim of pageClaims(read.document, { ...spec, calibration: untaught })) {
      add(facts, claim);
      for (const qualifier of claim.qualifiers) add(qualifiers, claim, qualifier);
    }
  }
  return { ...untaught, taught: { facts: fitCalibration(facts), qualifiers: fitCalibration(qualifiers) } };
}
