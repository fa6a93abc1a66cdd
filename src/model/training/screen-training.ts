import type { Label, LabelledPage } from '../../../schemas/groups.js';
import { isLocal } from '../../facts/identity.js';
import { at, groupBy, range } from '../../lists.js';
import type { Random } from '../random.js';
import { BagLearner, mentionLogits, type BagExample, type BagWeights } from '../screen/bag-network.js';
import { pairsOf } from '../screen/pair-cues.js';
import { RoleCues } from '../screen/role-cues.js';
import { pairWeights, possibleFillers, roleWeights } from '../screen/screen.js';
import { TokenizedPage } from '../screen/tokens.js';
import type { Model } from '../weights.js';
import type { Targets } from './targets.js';

const EPOCHS = { before: 3, after: 6, roles: 8 };
/** The share of the negatives, which are nearly all, that an epoch has. */
const NEGATIVE_SHARE = 0.3;
/** The share that a round keeps of the mentions that stand far from a fact and have no role in it, and of bare names. */
const FAR_SHARE = { any: 0.5, local: 0.15 };
/** In log-odds. */
const DOUBTFUL = -4;

interface Drawn extends BagExample {
  /** The chance that an epoch has it. */
  chance: number;
}

interface PairExample extends Drawn {
  page: LabelledPage;
  candidates: number[];
}

function fit(weights: BagWeights, examples: readonly Drawn[], epochs: number, random: Random): void {
  const learner = new BagLearner(weights, random);
  for (const epoch of range(epochs)) {
    const drawn = random.shuffled(examples.filter(({ chance }) => random.chance(chance)));
    drawn.forEach((example, i) => learner.step(example, 1 - (0.9 * (epoch + i / drawn.length)) / epochs));
  }
}

/** The labels of each fact of a page. */
function factsOf({
  labels,
  candidates,
}: LabelledPage): { referent: number; property: string; labels: Label[] }[] {
  const referentOf = ({ candidate }: Label): number => at(candidates, candidate).referent;
  return [...groupBy(labels, (label) => `${label.property} ${referentOf(label)}`).values()].map((same) => ({
    referent: referentOf(at(same, 0)),
    property: at(same, 0).property,
    labels: same,
  }));
}

/** The screen's part in a round: it learns before the extractor, to find it hard negatives, and after the filter. */
export class ScreenTraining {
  readonly #pairs: PairExample[];

  constructor(
    private readonly model: Model,
    private readonly pages: readonly LabelledPage[],
    private readonly targets: Targets,
    private readonly random: Random,
  ) {
    this.#pairs = pages.flatMap((page) => this.#pairsOf(page));
  }

  /** Gives, for each page, the candidates that the screen does not dismiss: those that the extractor will be asked about. */
  start(): Map<LabelledPage, Set<number>> {
    const weights = pairWeights(this.model);
    fit(weights, this.#pairs, EPOCHS.before, this.random);
    const doubtful = new Map(this.pages.map((page) => [page, new Set<number>()]));
    for (const { page, candidates, bags, targets } of this.#pairs) {
      const logits = mentionLogits(
        weights,
        bags,
        targets.map(({ output }) => output),
      );
      for (const [i, number] of candidates.entries())
        if (logits.some((own) => own[i]! > DOUBTFUL)) doubtful.get(page)?.add(number);
    }
    return doubtful;
  }

  /** A fact that lost all its labels to the filter is unlabelled here too. */
  finish(isDropped: (label: Label) => boolean): void {
    const { model, random } = this;
    const dropped = new Map(
      this.pages.map((page) => [page, factsOf(page).filter(({ labels }) => labels.every(isDropped))]),
    );
    const pairs = this.#pairs.map((example) => {
      const { referent } = at(example.page.candidates, at(example.candidates, 0));
      const lost = dropped.get(example.page)?.filter((fact) => fact.referent === referent) ?? [];
      const isKept = ({ output }: { output: number }): boolean =>
        !lost.some(({ property }) => property === at(model.spec.properties, output).id);
      return lost.length ? { ...example, targets: example.targets.filter(isKept) } : example;
    });
    fit(pairWeights(model), pairs, EPOCHS.after, random);
    fit(
      roleWeights(model),
      this.pages.flatMap((page) => this.#rolesOf(page, isDropped)),
      EPOCHS.roles,
      random,
    );
  }

  #pairsOf(page: LabelledPage): PairExample[] {
    const { spec } = this.model;
    // Most pairs want the same of every output, and a large sample has a great many.
    const shared = new Map<string, BagExample['targets']>();
    return pairsOf(new TokenizedPage(page, spec.knowsWords)).flatMap(({ referent, candidates, bags }) => {
      const wanted = spec.properties.map((signature) => this.targets.relation(page, referent, signature));
      const key = wanted.map(({ target, weight }) => 2 * target + weight).join();
      const targets =
        shared.get(key) ?? wanted.flatMap((one, output) => (one.weight ? [{ ...one, output }] : []));
      shared.set(key, targets);
      const chance = wanted.some(({ target }) => target) ? 1 : NEGATIVE_SHARE;
      return targets.length ? [{ page, candidates, bags: bags(), targets, chance }] : [];
    });
  }

  #rolesOf(page: LabelledPage, isDropped: (label: Label) => boolean): Drawn[] {
    const { spec } = this.model;
    const facts = factsOf(page);
    let tokenized: TokenizedPage | undefined;
    return facts.flatMap((fact) => {
      const signature = spec.properties.find(({ id }) => id === fact.property);
      if (!signature?.roles.length || fact.labels.every(isDropped)) return [];
      tokenized ??= new TokenizedPage(page, spec.knowsWords);
      const rivals = facts.filter((other) => other !== fact && other.property === fact.property);
      const cues = new RoleCues(tokenized, fact, new Set(rivals.map(({ referent }) => referent)));
      return possibleFillers(tokenized, signature, fact.referent).flatMap(({ referent, roles }) => {
        const targets = roles
          .map((role) => ({
            ...this.targets.filler(page, at(fact.labels, 0), role, referent),
            output: spec.roles.indexOf(role),
          }))
          .filter(({ weight }) => weight);
        const sites = cues.sitesOf(referent);
        const isTelling = targets.some(({ target }) => target) || cues.distanceOf(at(sites, 0)) <= 1;
        const { value } = at(page.referents, referent);
        const isLocalName = value.type === 'entity' && isLocal(value.id);
        if (
          !targets.length ||
          !(isTelling || this.random.chance(isLocalName ? FAR_SHARE.local : FAR_SHARE.any))
        )
          return [];
        return [
          {
            bags: sites.map((site) => cues.bagAt(site)),
            targets,
            chance: isTelling ? 1 : NEGATIVE_SHARE / FAR_SHARE.any,
          },
        ];
      });
    });
  }
}
