import type { PageCandidates } from '../../schemas/groups.js';
import { at, groupBy, range } from '../lists.js';
import { sigmoid } from './estimator/logistic.js';
import { poolOf, selectedViews, SupplementaryAgent } from './estimator/supplementary-agent.js';
import { batchesByLength } from './extractor/batches.js';
import { classify, type Group } from './extractor/classifier.js';
import { encode, sentenceVectors } from './extractor/pcnn.js';
import { roleLogits, roleSlots } from './extractor/role-head.js';
import type { Reading, Scores } from './reading.js';
import type { Sightings } from './screen/screen.js';
import { shortlist, type Shortlisted } from './shortlist.js';
import { scoped, withNetwork, type Network } from './tensors/network.js';
import type { Model } from './weights.js';

/** The extractor's share in a reading's log-odds. The screen, which has seen the whole page, has the rest. */
const EXTRACTOR_SHARE = { plain: 0.25, withEncoder: 0.4 };

/** Reads candidates: screens them, selects each one's sentences, classifies it, and gives other mentions roles. */
export function readCandidates(
  model: Model,
  pages: readonly PageCandidates[],
  remembered?: Sightings,
): Reading[][] {
  const shortlists = pages.map((page) => shortlist(model, page, remembered));
  const batches = batchesByLength(shortlists.flat(), ({ views }) => views);
  const read = new Map(
    batches.length
      ? withNetwork(model, (network) =>
          batches.flatMap((batch) => scoped(() => readGroups(model, network, batch))),
        )
      : [],
  );
  return shortlists.map((own) => own.flatMap((one) => read.get(one) ?? []));
}

function readGroups(model: Model, network: Network, batch: Shortlisted[]): [Shortlisted, Reading[]][] {
  const { spec } = model;
  const encoded = encode(
    network,
    batch.flatMap(({ views }) => views),
  );
  const [agent, vectorOf] = [new SupplementaryAgent(model), sentenceVectors(encoded)];
  const groups: Group[] = batch
    .map(({ views }) => poolOf(views, vectorOf))
    .map((pool) => selectedViews(pool, agent.play(pool)));
  const asked = batch.map(({ claims }) => claims.map(({ property }) => property));
  const classified = classify(network, encoded, groups, asked);
  // A supplementary sentence may speak against a fact, but the main one must state it, since it is the evidence.
  const supplemented = range(groups.length).filter((group) => at(groups, group).length > 1);
  const mains = supplemented.map((group) => at(groups, group).slice(0, 1));
  const askedOfMains = supplemented.map((group) => at(asked, group));
  const alone = mains.length ? classify(network, encoded, mains, askedOfMains).logits.arraySync() : [];
  const logits = classified.logits.arraySync().map((whole, group) => {
    const main = alone[supplemented.indexOf(group)];
    return at(asked, group).map((_, claim) => Math.min(at(whole, claim), main?.[claim] ?? Infinity));
  });

  const slots = batch.flatMap(({ claims }, group) =>
    claims.flatMap(({ property, roles }) =>
      roles.length ? roleSlots(at(groups, group), group, property) : [],
    ),
  );
  const roleScores = slots.length ? roleLogits(network, encoded, classified, slots).arraySync() : [];
  const bySite = groupBy(slots.entries(), ([, { group, property, view, referent }]) =>
    [group, property, view.sentence, referent].join(),
  );
  const share = EXTRACTOR_SHARE[spec.sizes.encoder ? 'withEncoder' : 'plain'];
  const scored = (kind: 'relation' | 'role', scores: Scores): { confidence: number; scores: Scores } => {
    const { screen, extractor = screen } = scores;
    return {
      confidence: sigmoid(screen + share * (extractor - screen) + spec.calibration[kind]),
      scores,
    };
  };

  return batch.map((shortlisted, group) => [
    shortlisted,
    shortlisted.claims.map(({ property, logit, roles }, claim): Reading => ({
      candidate: shortlisted.number,
      property: at(spec.properties, property).id,
      ...scored('relation', { screen: logit, extractor: at(at(logits, group), claim) }),
      selected: [...new Set([...at(groups, group), ...roles].map(({ sentence }) => sentence))],
      roles: roles.map(({ role, sentence, referent, logit }) => {
        const read = bySite.get([group, property, sentence, referent].join());
        const extractor =
          read && Math.max(...read.map(([slot]) => at(at(roleScores, slot), spec.roles.indexOf(role))));
        return { role, sentence, referent, ...scored('role', { screen: logit, extractor }) };
      }),
    })),
  ]);
}
