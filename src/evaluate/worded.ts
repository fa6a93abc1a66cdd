import type { LabelledPage } from '../../schemas/groups.js';
import { PageFeatures, type Pair, type View } from '../extract/features.js';
import { at } from '../core/lists.js';

/** A view that any profile can read: a BiLSTM takes its bags, and the encoder its words. */
export interface WordedView extends View {
  /** The text of each token. */
  words: string[];
}

export type WordedGroup = readonly WordedView[];

export function featuresOf({ sentences, things }: LabelledPage): PageFeatures {
  return new PageFeatures({ sentences, things: things.map(({ mentions }) => mentions) });
}

export function wordedViews(features: PageFeatures, pair: Pair, supplementary?: number[]): WordedGroup {
  return features.views(pair, supplementary).map((view) => {
    const { text } = at(features.page.sentences, view.sentence);
    return { ...view, words: (view.tokens.spans ?? []).map(({ start, end }) => text.slice(start, end)) };
  });
}
