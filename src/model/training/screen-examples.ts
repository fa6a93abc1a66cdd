import type { LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec } from '../../../schemas/model.js';
import { isLocal } from '../../facts/identity.js';
import { at } from '../../lists.js';
import type { Random } from '../../random.js';
import type { BagExample } from '../screen/bag-network.js';
import { pairsOf } from '../screen/pair-cues.js';
import { RoleCues } from '../screen/role-cues.js';
import { possibleFillers } from '../screen/screen.js';
import type { TokenizedPage } from '../screen/tokens.js';
import { labelledFacts, type LabelledFact } from './labelled-facts.js';
import type { Targets } from './targets.js';

/** The share of the negatives, which are nearly all, that an epoch has. */
const NEGATIVE_SHARE = { pairs: 0.2, roles: 0.3 };
/** The share that a round keeps of the mentions that stand far from a fact and have no role in it, and of bare names. */
const FAR_SHARE = { any: 0.5, local: 0.15 };

export interface Drawn extends BagExample {
  /** The chance that an epoch has it. */
  chance: number;
}

export interface PairExample extends Drawn {
  referent: number;
  candidates: number[];
}

/** Most pairs want the same of every output, and a large sample has a great many, so `shared` holds each list once. */
export function pairExamples(
  tokenized: TokenizedPage<LabelledPage>,
  spec: ModelSpec,
  targets: Targets,
  shared: Map<string, BagExample['targets']>,
): PairExample[] {
  return pairsOf(tokenized).map(({ referent, candidates, cues }) => {
    const wanted = spec.properties.map((signature) => targets.relation(tokenized.page, referent, signature));
    const key = wanted.map(({ target, weight }) => 2 * target + weight).join();
    const own = shared.get(key) ?? wanted.flatMap((one, output) => (one.weight ? [{ ...one, output }] : []));
    shared.set(key, own);
    const isRejected = tokenized.page.rejected?.some((one) => one.referent === referent);
    const chance = isRejected || wanted.some(({ target }) => target) ? 1 : NEGATIVE_SHARE.pairs;
    return { referent, candidates, bags: cues().map(({ bag }) => bag), targets: own, chance };
  });
}

export function roleExamples(
  tokenized: TokenizedPage<LabelledPage>,
  spec: ModelSpec,
  targets: Targets,
  random: Random,
): (Drawn & { fact: LabelledFact })[] {
  const { page } = tokenized;
  const facts = labelledFacts(page);
  return facts.flatMap((fact) => {
    const signature = spec.properties.find(({ id }) => id === fact.property);
    if (!signature?.roles.length) return [];
    const rivals = facts.filter((other) => other !== fact && other.property === fact.property);
    const cues = new RoleCues(tokenized, fact, new Set(rivals.map(({ referent }) => referent)));
    return possibleFillers(tokenized, signature, fact.referent).flatMap(({ referent, roles }) => {
      const wanted = roles
        .map((role) => ({
          ...targets.filler(page, at(fact.labels, 0), role, referent),
          output: spec.roles.indexOf(role),
        }))
        .filter(({ weight }) => weight);
      const sites = cues.sitesOf(referent);
      const isTelling = wanted.some(({ target }) => target) || cues.distanceOf(at(sites, 0)) <= 1;
      const { value } = at(page.referents, referent);
      const farShare = value.type === 'entity' && isLocal(value.id) ? FAR_SHARE.local : FAR_SHARE.any;
      if (!wanted.length || !(isTelling || random.chance(farShare))) return [];
      const chance = isTelling ? 1 : NEGATIVE_SHARE.roles / FAR_SHARE.any;
      return [{ fact, bags: sites.map((site) => cues.cuesAt(site).bag), targets: wanted, chance }];
    });
  });
}
