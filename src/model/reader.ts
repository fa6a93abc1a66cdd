import * as tf from '@tensorflow/tfjs-core';
import type { Candidate, PageCandidates } from '../../schemas/groups.js';
import type { ModelSpec } from '../../schemas/model.js';
import { at, chunks } from '../lists.js';
import { sigmoid } from './estimator/logistic.js';
import { poolOf, selectedViews, SupplementaryAgent } from './estimator/supplementary-agent.js';
import { batchesByLength } from './extractor/batches.js';
import { classify, type Group } from './extractor/classifier.js';
import { encode, sentenceVectors } from './extractor/pcnn.js';
import { roleLogits, roleSlots } from './extractor/role-head.js';
import { screenLogits } from './extractor/screen.js';
import { encodeSentences } from './extractor/sentence-encoder.js';
import { PageFeatures } from './features.js';
import type { Reading } from './reading.js';
import { scoped, withNetwork, type Network } from './tensors/network.js';
import type { Model } from './weights.js';

/** The screen lets a candidate through if it gives any property this probability. */
const SCREEN = 0.04;
const SCREENED_AT_ONCE = 400;
/** Readings and roles below this are of no use even as near misses. */
const FLOOR = 0.05;

interface Shortlisted {
  number: number;
  candidate: Candidate;
  /** Its main sentence, and those that may supplement it. */
  views: Group;
}

/** Reads a page's candidates: selects each one's sentences, classifies it, and gives its other mentions roles. */
export function readCandidates(model: Model, page: PageCandidates): Reading[] {
  const { spec } = model;
  const features = new PageFeatures(page);
  const valueTypes = new Set(spec.properties.map(({ valueType }) => valueType));
  const possible = [...page.candidates.entries()].filter(([, { referent }]) =>
    valueTypes.has(at(page.referents, referent).value.type),
  );
  if (!possible.length) return [];

  return withNetwork(model, (network) => {
    const screened = chunks(possible, SCREENED_AT_ONCE).flatMap((chunk) =>
      scoped(() => {
        const mains = chunk.flatMap(([, candidate]) => features.views(candidate));
        const sentences = encodeSentences(network, mains);
        return screenLogits(network, sentences, mains).arraySync();
      }),
    );
    const shortlist = possible.flatMap(([number, candidate], i): Shortlisted[] => {
      const likely = likelyProperties(spec, page, candidate, at(screened, i), SCREEN);
      if (!likely.length) return [];
      // A property that takes no qualifiers has nothing to find in another sentence.
      const qualified = likely.some(({ property }) => at(spec.properties, property).roles.length);
      return [
        { number, candidate, views: features.views(candidate, qualified ? candidate.supplementary : []) },
      ];
    });
    return batchesByLength(shortlist, ({ views }) => views).flatMap((batch) =>
      scoped(() => readGroups(model, network, page, batch)),
    );
  });
}

/** The properties that fit the value's type and reach `threshold`. */
function likelyProperties(
  spec: ModelSpec,
  page: PageCandidates,
  { referent }: Candidate,
  logits: number[],
  threshold: number,
): { property: number; logit: number }[] {
  const { type } = at(page.referents, referent).value;
  return spec.properties.flatMap(({ valueType }, property) => {
    const logit = at(logits, property);
    return valueType === type && sigmoid(logit) >= threshold ? [{ property, logit }] : [];
  });
}

function readGroups(model: Model, network: Network, page: PageCandidates, batch: Shortlisted[]): Reading[] {
  const { spec } = model;
  const encoded = encode(
    network,
    batch.flatMap(({ views }) => views),
  );
  const [agent, vectorOf] = [new SupplementaryAgent(model), sentenceVectors(encoded)];
  const groups = batch
    .map(({ views }) => poolOf(views, vectorOf))
    .map((pool) => selectedViews(pool, agent.play(pool)));
  const classified = classify(network, encoded, groups);
  // A supplementary sentence may speak against a fact, but the main one must state it, since it is the evidence.
  const supplemented = groups.some(({ length }) => length > 1);
  const alone = supplemented
    ? classify(
        network,
        encoded,
        groups.map((views) => views.slice(0, 1)),
      )
    : classified;

  const found = tf
    .minimum<tf.Tensor2D>(classified.logits, alone.logits)
    .arraySync()
    .flatMap((logits, group) =>
      likelyProperties(spec, page, at(batch, group).candidate, logits, FLOOR).map(({ property, logit }) => {
        const signature = at(spec.properties, property);
        const slots = signature.roles.length ? roleSlots(at(groups, group), group, property) : [];
        return { group, signature, logit, slots };
      }),
    );
  const slots = found.flatMap((reading) => reading.slots);
  const roleScores = slots.length ? roleLogits(network, encoded, classified, slots).arraySync() : [];
  const scoresOf = new Map(slots.map((slot, i) => [slot, at(roleScores, i)]));

  return found.map(({ group, signature, logit, slots }) => ({
    candidate: at(batch, group).number,
    property: signature.id,
    confidence: sigmoid(logit + spec.calibration.relation),
    selected: at(groups, group).map(({ sentence }) => sentence),
    roles: slots.flatMap((slot) =>
      signature.roles.flatMap(({ id, valueType }) => {
        const roleLogit = at(scoresOf.get(slot) ?? [], spec.roles.indexOf(id));
        if (valueType !== at(page.referents, slot.referent).value.type || sigmoid(roleLogit) < FLOOR)
          return [];
        const confidence = sigmoid(roleLogit + spec.calibration.role);
        return [{ role: id, sentence: slot.view.sentence, referent: slot.referent, confidence }];
      }),
    ),
  }));
}
