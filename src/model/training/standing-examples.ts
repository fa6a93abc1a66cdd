import type { LabelledPage } from '../../../schemas/groups.js';
import { at } from '../../lists.js';
import type { Random } from '../../random.js';
import type { CueBag } from '../screen/cues.js';
import { sightFillers, sightPairs, weighPairs, type ScreenedPair } from '../screen/screen.js';
import { fillerStandings, pairStandings } from '../screen/standings.js';
import type { TokenizedPage } from '../screen/tokens.js';
import type { Model } from '../weights.js';
import { labelledFacts } from './labelled-facts.js';
import type { Drawn, PairExample } from './screen-examples.js';
import type { Target, Targets } from './targets.js';

/** Of the negatives that score below this, which are most, one in so many stands for the rest. */
const FAINT = { logit: -4, oneIn: 4 };

/** A labelled page, with a `judge` that never learned from it, and the `model` that is to learn standings. */
interface Unseen {
  page: TokenizedPage<LabelledPage>;
  pairs: readonly PairExample[];
  judge: Model;
  model: Model;
  targets: Targets;
}

function example(
  standing: CueBag,
  offset: number,
  output: number,
  { target, weight }: Target,
  random: Random,
): Drawn[] {
  const times = !target && offset < FAINT.logit ? FAINT.oneIn : 1;
  if (!weight || !random.chance(1 / times)) return [];
  return [{ bags: [standing], offset, chance: 1, targets: [{ output, target, weight: weight * times }] }];
}

const sighted = ({ page, pairs, judge }: Unseen): ScreenedPair[] =>
  sightPairs(
    judge,
    page,
    pairs.map((one) => ({ ...one, cues: () => one.bags })),
  );

export function pairStandingExamples(unseen: Unseen, random: Random): Drawn[] {
  const [{ page, model, targets }, pairs] = [unseen, sighted(unseen)];
  return pairStandings(page, pairs, model.spec).flatMap((standing, i) => {
    const { referent, property, logit } = at(pairs, i);
    return example(
      standing,
      logit,
      property,
      targets.relation(page.page, referent, at(model.spec.properties, property)),
      random,
    );
  });
}

export function roleStandingExamples(unseen: Unseen, random: Random): Drawn[] {
  const { page, judge, model, targets } = unseen;
  const { properties, roles } = model.spec;
  const facts = labelledFacts(page.page).filter(({ property }) =>
    properties.some(({ id, roles }) => id === property && roles.length),
  );
  if (!facts.length) return [];
  const fillers = sightFillers(judge, page, weighPairs(model, page, sighted(unseen)));
  return fillerStandings(page, fillers, model.spec).flatMap((standing, i) => {
    const { pair, role, referent, logit } = at(fillers, i);
    const { id } = at(properties, pair.property);
    const label = facts.find((fact) => fact.referent === pair.referent && fact.property === id)?.labels[0];
    return label
      ? example(
          standing,
          logit,
          roles.indexOf(role),
          targets.filler(page.page, label, role, referent),
          random,
        )
      : [];
  });
}
