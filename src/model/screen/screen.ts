import type { Signature } from '../../../schemas/model.js';
import { SUBJECT } from '../../labeling/candidates.js';
import { at, groupBy } from '../../lists.js';
import type { Memo } from '../../memo.js';
import type { Model } from '../weights.js';
import { BagReader, outputsAbove, type BagWeights } from './bag-network.js';
import type { CueBag, MentionCues } from './cues.js';
import { pairSignatures, type Pair } from './pair-cues.js';
import { RoleCues } from './role-cues.js';
import { fillerStandings, pairStandings } from './standings.js';
import type { Site, TokenizedPage } from './tokens.js';

/**
 * In log-odds. Whatever scores less goes no further: at first sight, and once its standing is weighed. Most pairs that
 * are sighted score less than a `contender`, and count only as the others' rivals.
 */
const LEAST = { pair: -6.5, contender: -5, filler: -5.5, weighed: -3.5, qualified: -2.5, rival: -0.5 };

/** What the whole page says of one value, for one property. */
export interface ScreenedPair {
  referent: number;
  property: number;
  logit: number;
  /** The most telling first. `logit` is the log-sum-exp of theirs. */
  candidates: { number: number; logit: number }[];
}

/** What the whole page says of one referent, for one role in one pair's fact. */
export interface ScreenedFiller {
  pair: ScreenedPair;
  role: string;
  referent: number;
  logit: number;
  /** The most telling first. */
  sites: (Site & { logit: number })[];
}

export type Stage = 'pair' | 'role' | 'pairStanding' | 'roleStanding';

export function stageWeights({ spec, weights }: Model, stage: Stage): BagWeights {
  return { cues: weights[`${stage}Cues`], outputs: weights[`${stage}Outputs`], width: spec.sizes.screen };
}

const surestFirst = <T extends { logit: number }>(scored: T[]): T[] =>
  scored.sort((a, b) => b.logit - a.logit);

/** What the screen last made of pairs, by their signatures. It holds for one model. */
export type Sightings = Memo<ReturnType<typeof outputsAbove>>;

type PairCues = Omit<Pair, 'cues'> & { cues: () => readonly MentionCues[] };

/** The pairs that may hold a property, each judged on its own. */
export function sightPairs(
  model: Model,
  page: TokenizedPage,
  pairs: readonly PairCues[],
  remembered?: Sightings,
): ScreenedPair[] {
  const { properties } = model.spec;
  const byType = groupBy(properties.keys(), (i) => at(properties, i).valueType);
  const reader = new BagReader(stageWeights(model, 'pair'));
  const signatureOf = remembered && !page.page.aside ? pairSignatures(page) : undefined;
  return pairs.flatMap((pair) => {
    const { referent, candidates, cues } = pair;
    const fitting = byType.get(at(page.page.referents, referent).value.type);
    if (!fitting) return [];
    const sight = (): ReturnType<typeof outputsAbove> =>
      outputsAbove(
        LEAST.pair,
        cues().map((one) => reader.logitsOf(one, fitting)),
      );
    return (signatureOf ? remembered!.get(signatureOf(pair), sight) : sight()).map(
      ({ place, logit, logits }) => {
        const scored = logits.map((logit, j) => ({ number: at(candidates, j), logit }));
        return { referent, property: at(fitting, place), logit, candidates: surestFirst(scored) };
      },
    );
  });
}

function corrector(model: Model, stage: Stage): (standing: CueBag, output: number) => number {
  const reader = new BagReader(stageWeights(model, stage));
  return (standing, output) => at(reader.logitsOf(standing, [output]), 0);
}

/** The same pairs once each has been weighed against the others, less those that fall too low. */
export function weighPairs(
  model: Model,
  page: TokenizedPage,
  pairs: readonly ScreenedPair[],
): ScreenedPair[] {
  const contenders = pairs.filter(({ logit }) => logit >= LEAST.contender);
  if (!contenders.length) return [];
  const correction = corrector(model, 'pairStanding');
  return pairStandings(page, pairs, model.spec, contenders).flatMap((standing, i) => {
    const pair = at(contenders, i);
    const logit = pair.logit + correction(standing, pair.property);
    return logit < LEAST.weighed ? [] : [{ ...pair, logit }];
  });
}

/** The page's other referents, each with those of a property's roles that fit its type. */
export function possibleFillers(
  tokenized: TokenizedPage,
  { roles }: Signature,
  value: number,
): { referent: number; roles: string[] }[] {
  const byType = groupBy(roles, ({ valueType }) => valueType);
  return tokenized.page.referents.flatMap(({ value: { type } }, referent) => {
    const fitting =
      referent !== SUBJECT &&
      referent !== value &&
      tokenized.sentencesWith(referent).length &&
      byType.get(type);
    return fitting ? [{ referent, roles: fitting.map(({ id }) => id) }] : [];
  });
}

/** The referents, anywhere on the page, that may qualify its likely pairs, each judged on its own. */
export function sightFillers(
  model: Model,
  page: TokenizedPage,
  pairs: readonly ScreenedPair[],
): ScreenedFiller[] {
  const [{ spec }, reader] = [model, new BagReader(stageWeights(model, 'role'))];
  const likely = groupBy(
    pairs.filter(({ logit }) => logit > LEAST.rival),
    ({ property }) => property,
  );
  return pairs.flatMap((pair) => {
    const signature = at(spec.properties, pair.property);
    if (!signature.roles.length || pair.logit < LEAST.qualified) return [];
    const rivals = (likely.get(pair.property) ?? []).filter((other) => other !== pair);
    const cues = new RoleCues(
      page,
      { property: signature.id, referent: pair.referent },
      new Set(rivals.map(({ referent }) => referent)),
    );
    return possibleFillers(page, signature, pair.referent).flatMap(({ referent, roles }) => {
      const sites = cues.sitesOf(referent);
      const outputs = roles.map((role) => spec.roles.indexOf(role));
      const byMention = sites.map((site) => reader.logitsOf(cues.cuesAt(site), outputs));
      return outputsAbove(LEAST.filler, byMention).map(({ place, logit, logits }) => {
        const scored = sites.map(({ sentence, token }, j) => ({ sentence, token, logit: at(logits, j) }));
        return { pair, role: at(roles, place), referent, logit, sites: surestFirst(scored) };
      });
    });
  });
}

export function weighFillers(
  model: Model,
  page: TokenizedPage,
  fillers: readonly ScreenedFiller[],
): ScreenedFiller[] {
  if (!fillers.length) return [];
  const correction = corrector(model, 'roleStanding');
  return fillerStandings(page, fillers, model.spec).flatMap((standing, i) => {
    const filler = at(fillers, i);
    const by = correction(standing, model.spec.roles.indexOf(filler.role));
    const sites = filler.sites.map((site) => ({ ...site, logit: site.logit + by }));
    return filler.logit + by < LEAST.weighed ? [] : [{ ...filler, logit: filler.logit + by, sites }];
  });
}
