import { maxBy } from 'es-toolkit/array/maxBy';
import type { LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec } from '../../../schemas/model.js';
import { mainSentence } from '../../core/document.js';
import { groupBy } from '../../core/lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../core/ports/knowledge-base.js';
import type { Claim } from '../../decode/claims.js';
import { decodePage } from '../../decode/decode-page.js';
import { LabelledFacts } from '../../train/labelled-facts.js';
import type { RereadPage } from '../../train/reread.js';
import type { Targets } from '../../train/targets.js';

interface Verdict {
  read: RereadPage;
  claim: Claim;
  isRight: boolean;
}

/** The page with no knowledge base, and these verdicts. */
function reviewed({ page, document }: RereadPage, verdicts: readonly Verdict[]): LabelledPage {
  const [labels, rejected]: [LabelledPage['labels'], NonNullable<LabelledPage['rejected']>] = [[], []];
  for (const { claim, isRight } of verdicts) {
    const [subject = 0, value = 0] = [claim.subject, claim.value].map(({ mentions }) =>
      document.clusters.indexOf(mentions),
    );
    const [triple, mains] = [{ subject, property: claim.property, value }, [mainSentence(claim.candidate)]];
    if (isRight) labels.push({ ...triple, mains, qualifiers: [], statedRoles: [], reviewed: true });
    else rejected.push(triple);
  }
  const things = page.things.map((thing) => ({ ...thing, stated: undefined }));
  return { ...page, things, labels, unstated: undefined, rejected: rejected.length ? rejected : undefined };
}

/**
 * A reviewer who agrees with the labels takes the property with most wrong facts, and judges its least sure ones.
 * `spec` is that of the model that read the pages, and `scored` says what the labels speak of.
 */
export async function simulateReview(
  pages: readonly RereadPage[],
  { spec, scored, targets }: { spec: ModelSpec; scored: ModelSpec; targets: Targets },
  count: number,
): Promise<{ property?: string; sample: LabelledPage[] }> {
  const all: Verdict[] = [];
  for (const read of pages) {
    const labels = new LabelledFacts(read, scored, targets);
    for (const { claim, fate } of (await decodePage(read.document, spec, EMPTY_KNOWLEDGE_BASE)).outcomes) {
      const ruling = fate === 'written' && labels.judge(claim);
      if (ruling) all.push({ read, claim, isRight: ruling.target === 1 });
    }
  }
  const [property, own = []] =
    maxBy(
      [...groupBy(all, ({ claim }) => claim.property)],
      ([, same]) => same.filter(({ isRight }) => !isRight).length,
    ) ?? [];
  const given = groupBy(
    own.sort((a, b) => a.claim.logit - b.claim.logit).slice(0, count),
    ({ read }) => read,
  );
  return { property, sample: pages.map((read) => reviewed(read, given.get(read) ?? [])) };
}
