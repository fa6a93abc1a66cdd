import type { PageCandidates } from '../../schemas/groups.js';
import { at, groupBy } from '../lists.js';
import type { Group } from './extractor/classifier.js';
import { PageFeatures } from './features.js';
import { pairsOf } from './screen/pair-cues.js';
import {
  sightFillers,
  sightPairs,
  weighFillers,
  weighPairs,
  type ScreenedFiller,
  type ScreenedPair,
  type Sightings,
} from './screen/screen.js';
import { TokenizedPage, type Site } from './screen/tokens.js';
import type { Model } from './weights.js';

/** Of a pair's candidates, the extractor reads this many, if they are within this much of the best in log-odds. */
const [MOST_READ, FARTHEST_BEHIND] = [3, 3];
/** How much of a candidate's lag behind its pair's best is held against it. */
const LAG_SHARE = 0.5;

interface ScreenedRole extends Site {
  role: string;
  referent: number;
  logit: number;
}

/** What the screen says of a candidate, for one property. */
interface Claim {
  property: number;
  logit: number;
  roles: ScreenedRole[];
}

/** A candidate that the extractor is to read. */
export interface Shortlisted {
  number: number;
  /** Its main sentence, and those that may supplement it. */
  views: Group;
  claims: Claim[];
}

/** In the page's order. A filler's most telling mention speaks for all, and any other for itself if it is sure. */
function rolesOf(fillers: readonly ScreenedFiller[]): ScreenedRole[] {
  return fillers
    .flatMap(({ role, referent, logit, sites }) =>
      sites.flatMap((site, rank) =>
        rank && site.logit <= 0 ? [] : [{ ...site, role, referent, logit: rank ? site.logit : logit }],
      ),
    )
    .sort((a, b) => a.sentence - b.sentence || a.token - b.token);
}

/** A qualifier goes with the candidate whose sentence it is in, and else with the one that is nearest before it. */
function claimsOf(page: PageCandidates, pair: ScreenedPair, roles: ScreenedRole[]): [number, Claim][] {
  const mainOf = ({ number }: { number: number }): number => at(page.candidates, number).main;
  const best = at(pair.candidates, 0);
  const read = pair.candidates.filter(
    (candidate, rank) =>
      (rank < MOST_READ && best.logit - candidate.logit < FARTHEST_BEHIND) ||
      roles.some(({ sentence }) => sentence === mainOf(candidate)),
  );
  const inOrder = read.toSorted((a, b) => mainOf(a) - mainOf(b));
  const byOwner = groupBy(
    roles,
    ({ sentence }) => inOrder.findLast((one) => mainOf(one) <= sentence) ?? best,
  );
  return read.map((candidate) => [
    candidate.number,
    {
      property: pair.property,
      logit: pair.logit + LAG_SHARE * (candidate.logit - best.logit),
      roles: byOwner.get(candidate) ?? [],
    },
  ]);
}

export function shortlist(model: Model, page: PageCandidates, remembered?: Sightings): Shortlisted[] {
  const { knowsWords } = model.spec;
  const [tokenized, features] = [new TokenizedPage(page, knowsWords), new PageFeatures(page)];
  const pairs = weighPairs(model, tokenized, sightPairs(model, tokenized, pairsOf(tokenized), remembered));
  const fillers = groupBy(
    weighFillers(model, tokenized, sightFillers(model, tokenized, pairs)),
    ({ pair }) => pair,
  );
  const claims = pairs.flatMap((pair) => claimsOf(page, pair, rolesOf(fillers.get(pair) ?? [])));
  return [...groupBy(claims, ([number]) => number)].map(([number, own]) => {
    const candidate = at(page.candidates, number);
    // Another sentence is worth reading only for a qualifier.
    const isSupplemented = own.some(([, { roles }]) =>
      roles.some(({ sentence }) => candidate.supplementary.includes(sentence)),
    );
    const views = features.views(candidate, isSupplemented ? candidate.supplementary : []);
    return { number, views, claims: own.map(([, claim]) => claim) };
  });
}
