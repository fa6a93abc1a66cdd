import type { Encoder } from '../core/encoder.js';
import { at, groupBy, range } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import { batchesByLength } from './network/batches.js';
import { classify, type Group } from './network/classifier.js';
import { encode, sentenceVectors } from './network/pcnn.js';
import { roleLogits, roleSlots } from './network/role-head.js';
import { ServedLayers } from './network/served-layers.js';
import { poolOf, selectedViews, SupplementaryAgent } from './supplementary-agent.js';
import { withNetwork, type Network } from './tensors/network.js';

/** A main sentence with those that may supplement it, and what the extractor is asked of them. */
export interface Question {
  views: Group;
  /** Each by its row, and with whether its qualifiers are wanted. */
  properties: { row: number; isQualified: boolean }[];
}

/** What the extractor adds to the encoder's logits. Views and tokens are given by their places in the question. */
export interface Answer {
  selected: number[];
  properties: { correction: number; mentions: { view: number; token: number; corrections: number[] }[] }[];
}

export type GroupReader = (questions: readonly Question[]) => Promise<Answer[]>;

function answer(model: Model, network: Network, batch: Question[]): [Question, Answer][] {
  const encoded = encode(
    network,
    batch.flatMap(({ views }) => views),
  );
  const [agent, vectorOf] = [new SupplementaryAgent(model), sentenceVectors(encoded)];
  const groups: Group[] = batch
    .map(({ views }) => poolOf(views, vectorOf))
    .map((pool) => selectedViews(pool, agent.play(pool)));
  const asked = batch.map(({ properties }) => properties.map(({ row }) => row));
  const classified = classify(network, encoded, groups, asked);
  const logits = classified.logits.arraySync();

  // A supplementary sentence may speak against a fact, but the main one must state it, since it is the evidence.
  const supplemented = range(groups.length).filter((group) => at(groups, group).length > 1);
  const mains = supplemented.map((group) => at(groups, group).slice(0, 1));
  const askedOfMains = supplemented.map((group) => at(asked, group));
  const alone = mains.length ? classify(network, encoded, mains, askedOfMains).logits.arraySync() : [];

  const slots = batch.flatMap(({ properties }, group) =>
    properties.flatMap(({ row, isQualified }) =>
      isQualified ? roleSlots(at(groups, group), group, row) : [],
    ),
  );
  const ofSlots = slots.length ? roleLogits(network, encoded, classified, slots).arraySync() : [];
  const byClaim = groupBy(slots.entries(), ([, { group, property }]) => `${group} ${property}`);

  return batch.map((question, group) => {
    const main = alone[supplemented.indexOf(group)];
    const properties = at(asked, group).map((row, claim) => ({
      correction: Math.min(at(at(logits, group), claim), main?.[claim] ?? Infinity),
      mentions: (byClaim.get(`${group} ${row}`) ?? []).map(([number, { view, place }]) => ({
        view: question.views.indexOf(view),
        token: place,
        corrections: at(ofSlots, number),
      })),
    }));
    return [
      question,
      { selected: at(groups, group).map((view) => question.views.indexOf(view)), properties },
    ];
  });
}

/** Selects each group's sentences, classifies it, and gives its other mentions roles. */
export function groupReader(model: Model, encoder: Pick<Encoder, 'layers'>): GroupReader {
  const layers = new ServedLayers(model, encoder);
  return async (questions) => {
    const answers = new Map<Question, Answer>();
    for (const batch of batchesByLength(questions, ({ views }) => views)) {
      const views = batch.flatMap((question) => question.views);
      await layers.serve(views);
      for (const entry of withNetwork(model, (network) => answer(model, network, batch)))
        answers.set(...entry);
      // A long page's would take gigabytes.
      for (const view of views) view.states = undefined;
    }
    return questions.map((question) => answers.get(question)!);
  };
}
