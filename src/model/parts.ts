import type { ModelFiles, ModelSpec, Signature } from '../../schemas/model.js';
import { MIN_WITNESSES } from './training/targets.js';

/**
 * A model that was trained from a general one keeps that one, frozen, as its base. So a narrow stream can teach it
 * its own properties, and make it forget none of the others.
 */
export interface Parts {
  own: ModelFiles;
  base?: ModelFiles;
}

/** A reader knows a model that it has loaded by its identity. */
const known = new WeakMap<ModelFiles, Parts>();

function split({ spec: { base, ...spec }, weights }: ModelFiles): Parts {
  const ownBytes = weights.length - (base?.bytes ?? 0);
  const { method, constraints } = spec.decoder;
  return {
    own: { spec, weights: weights.subarray(0, ownBytes) },
    base: base && {
      spec: { ...base.spec, decoder: { ...base.spec.decoder, method, constraints } },
      weights: weights.subarray(ownBytes),
    },
  };
}

export function partsOf(model: ModelFiles): Parts {
  if (!known.has(model)) known.set(model, split(model));
  return known.get(model)!;
}

/** The part that knows facts between any two things, if there is one. */
export function generalPart(model: ModelFiles): ModelFiles | undefined {
  const { own, base } = partsOf(model);
  return own.spec.general ? own : base;
}

export function withBase(own: ModelFiles, base: ModelFiles | undefined): ModelFiles {
  if (!base) return own;
  return {
    spec: { ...own.spec, base: { spec: base.spec, bytes: base.weights.length } },
    weights: Buffer.concat([own.weights, base.weights]),
  };
}

/**
 * The properties that a model's own part reads of a page's subjects: those that it was well taught, and those that the
 * base lacks. Articles alone do not teach it well to read a text's topics.
 */
export function ownProperties({ properties, base, knowsTopics }: ModelSpec, ofTopics = false): Set<string> {
  const general = new Set(base?.spec.properties.map(({ id }) => id));
  const isWellTaught = ({ pages }: Signature): boolean =>
    pages >= MIN_WITNESSES && (knowsTopics === true || !ofTopics);
  return new Set(properties.filter((one) => isWellTaught(one) || !general.has(one.id)).map(({ id }) => id));
}
