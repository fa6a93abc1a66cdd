import type { Candidate, PageCandidates } from '../../schemas/groups.js';
import { at, chunks } from '../lists.js';
import { sigmoid } from './estimator/logistic.js';
import { poolOf, selectedViews, SupplementaryAgent } from './estimator/supplementary-agent.js';
import { batchesByLength } from './extractor/batches.js';
import { classify, type Group } from './extractor/classifier.js';
import { encodeViews, sentenceVectors } from './extractor/pcnn.js';
import { roleLogits, roleSlots } from './extractor/role-head.js';
import { encodeSentences, type EncodedSentences } from './extractor/sentence-encoder.js';
import { PageFeatures } from './features.js';
import type { Reading } from './reading.js';
import { scoped, withNetwork, type Network } from './tensors/network.js';
import type { Model } from './weights.js';

/** Most candidates state nothing. Only those whose main sentence reaches this are read with their whole group. */
const SHORTLIST = 0.1;
/** Readings and roles below this are of no use even as near misses. */
const FLOOR = 0.05;
const POOLS_PER_BATCH = 32;

/** Reads a page's candidates: selects each one's sentences, classifies it, and gives its other mentions roles. */
export function readCandidates(model: Model, page: PageCandidates): Reading[] {
  const features = new PageFeatures(page);
  const valueTypes = new Set(model.spec.properties.map(({ valueType }) => valueType));
  const possible = page.candidates.flatMap((candidate, number) =>
    valueTypes.has(at(page.referents, candidate.referent).value.type)
      ? [{ ...candidate, number, views: features.views(candidate) }]
      : [],
  );
  if (!possible.length) return [];

  return withNetwork(model, (network) => {
    const everySentence = possible.flatMap((candidate) => candidate.views);
    const mains = encodeSentences(network, everySentence);
    const shortlist = batchesByLength(possible, ({ views }) => views).flatMap((batch) =>
      scoped(() => {
        const groups = batch.map(({ views }) => views);
        const logits = classify(
          network,
          encodeViews(network, mains, groups.flat()),
          groups,
        ).logits.arraySync();
        return batch.filter(
          (candidate, i) => likely(model, page, candidate, at(logits, i), SHORTLIST).length,
        );
      }),
    );
    if (!shortlist.length) return [];

    const pools = shortlist.map((candidate) => ({
      ...candidate,
      views: features.views(candidate, candidate.supplementary),
    }));
    const sentences = encodeSentences(
      network,
      pools.flatMap(({ views }) => views),
    );
    return chunks(pools, POOLS_PER_BATCH).flatMap((batch) =>
      scoped(() => readGroups(model, network, sentences, page, batch)),
    );
  });
}

/** The properties that fit the value's type and reach `threshold`. */
function likely(
  { spec }: Model,
  page: PageCandidates,
  { referent }: Candidate,
  logits: number[],
  threshold: number,
): { property: number; confidence: number }[] {
  const { type } = at(page.referents, referent).value;
  return spec.properties.flatMap(({ valueType }, property) => {
    const confidence = sigmoid(at(logits, property) + spec.calibration.relation);
    return valueType === type && confidence >= threshold ? [{ property, confidence }] : [];
  });
}

function readGroups(
  model: Model,
  network: Network,
  sentences: EncodedSentences,
  page: PageCandidates,
  batch: (Candidate & { number: number; views: Group })[],
): Reading[] {
  const { spec } = model;
  const encoded = encodeViews(
    network,
    sentences,
    batch.flatMap(({ views }) => views),
  );
  const [agent, vectorOf] = [new SupplementaryAgent(model), sentenceVectors(encoded)];
  const groups = batch
    .map(({ views }) => poolOf(views, vectorOf))
    .map((pool) => selectedViews(pool, agent.play(pool)));
  const classified = classify(network, encoded, groups);

  const found = classified.logits.arraySync().flatMap((logits, group) =>
    likely(model, page, at(batch, group), logits, FLOOR).map(({ property, confidence }) => {
      const signature = at(spec.properties, property);
      const slots = signature.roles.length ? roleSlots(at(groups, group), group, property) : [];
      return { group, signature, confidence, slots };
    }),
  );
  const slots = found.flatMap((reading) => reading.slots);
  const roleScores = slots.length ? roleLogits(network, encoded, classified, slots).arraySync() : [];
  const scoresOf = new Map(slots.map((slot, i) => [slot, at(roleScores, i)]));

  return found.map(({ group, signature, confidence, slots }) => ({
    candidate: at(batch, group).number,
    property: signature.id,
    confidence,
    selected: at(groups, group).map(({ sentence }) => sentence),
    roles: slots.flatMap((slot) =>
      signature.roles.flatMap(({ id, valueType }) => {
        const logit = at(scoresOf.get(slot) ?? [], spec.roles.indexOf(id)) + spec.calibration.role;
        const role = {
          role: id,
          sentence: slot.view.sentence,
          referent: slot.referent,
          confidence: sigmoid(logit),
        };
        return valueType === at(page.referents, slot.referent).value.type && role.confidence >= FLOOR
          ? [role]
          : [];
      }),
    ),
  }));
}
