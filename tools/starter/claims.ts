/** Prints the claims that an export finds in some revisions, with their bare logits, for `recipe calibrate`. */
import { Tensors } from '../../connectors/tensors/index.js';
import { claimsOf } from '../../src/decode/claims.js';
import { confidenceOf, UNCALIBRATED } from '../../src/decode/confidence.js';
import { rivalries } from '../../src/decode/rivals.js';
import { parsePage, readPage } from '../../src/graph/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { newestRevisions } from './articles/revisions.js';
import { firstModel } from './first-model.js';

/** The fit is for claims that may be written. */
const LEAST_LOGIT = -2;

async function printClaims(exported: string, revisions: string): Promise<void> {
  const model = firstModel(exported, { facts: UNCALIBRATED, qualifiers: UNCALIBRATED });
  const ports = { reader: new Tensors('wasm', SILENT), kb: EMPTY_KNOWLEDGE_BASE };
  for (const revision of await newestRevisions(revisions)) {
    const claims = claimsOf((await readPage(parsePage(revision), model, ports)).document, model.spec);
    const rivalryOf = rivalries(claims, model.spec);
    for (const claim of claims.filter(({ logit }) => logit > LEAST_LOGIT)) {
      const { subject, property, value, logit } = claim;
      const qualifiers = claim.qualifiers
        .filter((one) => one.logit > LEAST_LOGIT)
        .map(({ property, thing, logit }) => ({ property, value: thing.value, logit }));
      const triple = { subject: subject.value, property, value: value.value };
      const scores = { logit, confidence: confidenceOf(logit), rivalry: rivalryOf(claim) };
      console.log(
        JSON.stringify({ ...triple, qualifiers, ...scores, evidence: [{ pageId: revision.pageId }] }),
      );
    }
  }
  await ports.reader.close();
}

const [exported, revisions] = process.argv.slice(2);
if (exported && revisions) await printClaims(exported, revisions);
else {
  console.error('Usage: node dist/tools/starter/claims.js EXPORT REVISIONS');
  process.exitCode = 2;
}
