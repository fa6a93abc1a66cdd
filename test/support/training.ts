import type { LabelledPage } from '../../schemas/groups.js';
import type { ModelSpec } from '../../schemas/model.js';
import { en } from '../../src/lang/en/index.js';
import { blankSpec } from '../../src/core/model/profiles.js';
import { growModel, isTable, withNewHeads, type Model } from '../../src/core/model/weights.js';
import { Random } from '../../src/core/random.js';
import { GivenEncoder } from '../../src/train/documents.js';
import { Examples } from '../../src/train/examples.js';
import { Sighter } from '../../src/train/sightings.js';
import { nextSpec } from '../../src/train/signatures.js';
import { Targets } from '../../src/train/targets.js';
import { encoder, starter } from './encoder.js';

/** Fills the weights that start from zero, so that all of the extractor has a say in its output. */
export function stirred(model: Model, random = new Random(1)): Model {
  const weights = Object.entries(model.weights).map(([name, values]) => {
    const size = name === 'places' ? 0.3 : 1;
    const isBlank = isTable(name) || /outputKernel$/i.test(name);
    return [name, isBlank ? values.map(() => size * (2 * random.next() - 1)) : values];
  });
  return { ...model, weights: Object.fromEntries(weights) };
}

/** A narrow model of these pages' properties, with the starter's layers where its profile has any. */
export function narrowModel(pages: LabelledPage[], profile: ModelSpec['profile']): Model {
  const [random, blank] = [new Random(1), blankSpec(profile, starter.spec.encoder)];
  const { words, position, window } = blank.sizes;
  const sizes = {
    words: words && { rows: 512, width: 8 },
    position: position && 3,
    hidden: 8,
    filters: 4,
    window,
    heads: 2,
  };
  const { spec } = nextSpec(pages, { ...blank, sizes }, encoder.spec);
  return stirred(growModel(spec, withNewHeads({ ...blank, sizes }, starter, random), random));
}

/** What a round would teach the extractor from, with the pair scorer as it is. */
export async function examplesOf(model: Model, pages: LabelledPage[]): Promise<Examples> {
  const taught = model.spec.properties.flatMap(({ taught }, row) => (taught.length ? [row] : []));
  const sighter = new Sighter(model, taught, new GivenEncoder(encoder, en), new Random(1));
  const sightings = [];
  for (const page of pages) sightings.push(...(await sighter.sight(page)));
  return new Examples(sightings, model.spec, new Targets(pages));
}

/** The starter, as if a round had taught it these properties of an article's subject, with end times. */
export function taughtStarter(...ids: string[]): Model {
  const properties = starter.spec.properties.map((one) =>
    ids.includes(one.id) ? { ...one, taught: ['subject' as const], roles: ['P582'] } : one,
  );
  return stirred({ ...starter, spec: { ...starter.spec, properties } });
}
