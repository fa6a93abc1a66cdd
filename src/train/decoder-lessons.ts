import type { LabelledPage } from '../../schemas/groups.js';
import type { ModelSpec } from '../../schemas/model.js';
import { at, sum } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import type { Random } from '../core/random.js';
import { isReviewed } from '../core/reviewed.js';
import { keyOf, tripleKey, type Claim } from '../decode/claims.js';
import { pageClaims } from '../decode/decode-page.js';
import { hypothesesOf } from '../decode/hypotheses.js';
import { DecoderTraining, type DecoderExample } from '../decode/learn.js';
import type { Sieve } from './examples.js';
import { LabelledFacts } from './labelled-facts.js';
import { rereader, thingsRead, type RereadPage } from './reread.js';
import { isHeldOut, isJudged, withinBudget, withoutLabels } from './sample.js';
import type { Study } from './study.js';
import { MIN_WITNESSES, type Targets } from './targets.js';

/** In characters. */
const UNLABELLED_BUDGET = 60_000;

/** The filter has judged only the extractor's pages. Of the others it would drop the labels that the reader saw nothing of. */
function withoutUnread(read: RereadPage, claims: readonly Claim[]): LabelledPage {
  const [{ page }, things, claimed] = [read, thingsRead(read), new Set(claims.map(keyOf))];
  const unread = page.labels.filter(
    ({ subject, property, value, reviewed }) =>
      !reviewed && !claimed.has(tripleKey(at(things, subject), property, at(things, value))),
  );
  return withoutLabels(page, unread);
}

/** Those of a page's subjects that have a hypothesis for weights to move, with what the labels say of each. */
export function decoderExamples(
  read: RereadPage,
  spec: ModelSpec,
  targets: Targets,
  sieve?: Sieve,
): DecoderExample[] {
  const claims = pageClaims(read.document, spec);
  const page = sieve ? withoutUnread({ ...read, page: sieve(read.page) }, claims) : read.page;
  const labels = new LabelledFacts({ ...read, page }, spec, targets);
  return hypothesesOf(claims, read.document.prose)
    .filter(({ atoms }) => atoms.some(({ traits }) => traits))
    .map(({ subject, atoms, sources }) => {
      // In place, since a qualifier points to its triple.
      for (const [one, { claim, qualifier }] of sources)
        Object.assign(one, { label: labels.judge(claim, qualifier) });
      return { subject, atoms };
    });
}

/**
 * Reads as many pages with a round's model as there is time for. The decoder is to mend that model's errors on new
 * pages, so after the reviewed ones come those that the extractor never saw. It learns nothing from a few
 * pages, or from labels that the gate can't check it by.
 */
export async function decoderLessons(
  model: Model,
  heldOut: readonly RereadPage[],
  { sample, training, pages: seen, given, budget, targets }: Omit<Study, 'sightings'>,
  { sieve, random, onProgress }: { sieve?: Sieve; random: Random; onProgress: (share: number) => void },
): Promise<DecoderTraining> {
  const lessons = new DecoderTraining(model.spec);
  const labelled = [...training.slice(seen), ...training.slice(0, seen)]
    .filter(({ labels, rejected }) => labels.length || rejected)
    .sort((a, b) => Number(isReviewed(b)) - Number(isReviewed(a)));
  if (labelled.length < MIN_WITNESSES || !(heldOut.length || labelled.some(isReviewed))) return lessons;
  const unjudged = random.shuffled(sample.filter((page) => !isJudged(page) && !isHeldOut(page)));
  const pages = [...withinBudget(unjudged, UNLABELLED_BUDGET), ...labelled];

  for (const read of heldOut) lessons.add(decoderExamples(read, model.spec, targets), 'heldOut');
  const reread = rereader([model], given);
  let characters = 0;
  for (const [done, page] of pages.entries()) {
    if (!budget.mayReread(characters)) break;
    for (const read of await reread(page))
      lessons.add(decoderExamples(read, model.spec, targets, sieve), 'training');
    characters += sum(page.sentences.map(({ text }) => text.length));
    onProgress((done + 1) / pages.length);
  }
  return lessons;
}
