import type { Signature } from '../../../schemas/model.js';
import { SUBJECT } from '../../labeling/candidates.js';
import { at, groupBy } from '../../lists.js';
import type { Model } from '../weights.js';
import { logSumExp, mentionLogits, type BagWeights } from './bag-network.js';
import { pairsOf } from './pair-cues.js';
import { RoleCues } from './role-cues.js';
import type { Site, TokenizedPage } from './tokens.js';

/** In log-odds. Whatever scores less goes no further. */
const LEAST = { pair: -3.5, role: -3.5, qualified: -2.5, rival: -0.5 };

/** What the whole page says of one value, for one property. */
export interface ScreenedPair {
  referent: number;
  property: number;
  logit: number;
  /** The most telling first. `logit` is the log-sum-exp of theirs. */
  candidates: { number: number; logit: number }[];
}

export interface ScreenedRole extends Site {
  role: string;
  referent: number;
  logit: number;
}

export function pairWeights({ spec, weights }: Model): BagWeights {
  return { cues: weights.pairCues, outputs: weights.pairOutputs, width: spec.sizes.screen };
}

export function roleWeights({ spec, weights }: Model): BagWeights {
  return { cues: weights.roleCues, outputs: weights.roleOutputs, width: spec.sizes.screen };
}

/** The pairs that may hold a property. */
export function screenPairs(model: Model, page: TokenizedPage): ScreenedPair[] {
  const { properties } = model.spec;
  const byType = groupBy(properties.keys(), (i) => at(properties, i).valueType);
  return pairsOf(page).flatMap(({ referent, candidates, bags }) => {
    const fitting = byType.get(at(page.page.referents, referent).value.type);
    if (!fitting) return [];
    return mentionLogits(pairWeights(model), bags(), fitting).flatMap((logits, i) => {
      const logit = logSumExp(logits);
      if (logit < LEAST.pair) return [];
      const scored = logits.map((logit, j) => ({ number: at(candidates, j), logit }));
      return [
        { referent, property: at(fitting, i), logit, candidates: scored.sort((a, b) => b.logit - a.logit) },
      ];
    });
  });
}

/** The page's other referents, each with those of a property's roles that fit its type. */
export function possibleFillers(
  { page, sites }: TokenizedPage,
  { roles }: Signature,
  value: number,
): { referent: number; roles: string[] }[] {
  const byType = groupBy(roles, ({ valueType }) => valueType);
  return page.referents.flatMap(({ value: { type } }, referent) => {
    const fitting =
      referent !== SUBJECT && referent !== value && at(sites, referent).length && byType.get(type);
    return fitting ? [{ referent, roles: fitting.map(({ id }) => id) }] : [];
  });
}

/** The mentions, anywhere on the page, that may qualify one of its screened pairs. In the page's order. */
export function screenRoles(
  model: Model,
  page: TokenizedPage,
  pair: ScreenedPair,
  all: readonly ScreenedPair[],
): ScreenedRole[] {
  const { spec } = model;
  const signature = at(spec.properties, pair.property);
  if (!signature.roles.length || pair.logit < LEAST.qualified) return [];
  const rivals = all.filter(
    (other) => other !== pair && other.property === pair.property && other.logit > LEAST.rival,
  );
  const cues = new RoleCues(
    page,
    { property: signature.id, referent: pair.referent },
    new Set(rivals.map(({ referent }) => referent)),
  );
  const found = possibleFillers(page, signature, pair.referent).flatMap(({ referent, roles }) => {
    const sites = cues.sitesOf(referent);
    const outputs = roles.map((role) => spec.roles.indexOf(role));
    return mentionLogits(
      roleWeights(model),
      sites.map((site) => cues.bagAt(site)),
      outputs,
    ).flatMap((logits, i) => {
      // The most telling mention speaks for all, and any other for itself if it is sure.
      const [whole, best] = [logSumExp(logits), logits.indexOf(Math.max(...logits))];
      return logits.flatMap((logit, j) =>
        (j === best ? whole >= LEAST.role : logit > 0)
          ? [{ ...at(sites, j), role: at(roles, i), referent, logit: j === best ? whole : logit }]
          : [],
      );
    });
  });
  return found.sort((a, b) => a.sentence - b.sentence || a.token - b.token);
}
