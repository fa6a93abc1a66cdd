import { LRUCache } from 'lru-cache';
import type { Encoded } from '../core/document.js';
import type { Encoder } from '../core/encoder.js';
import type { PageStates } from '../encode/states.js';
import { digest } from '../core/identity.js';
import { at } from '../core/lists.js';
import { forgettable } from '../core/memo.js';
import type { Model } from '../core/model/weights.js';
import { Corrections } from './corrections.js';
import { NONE } from './features.js';
import { ServedLayers } from './network/served-layers.js';
import { readGroups, type Answer, type Question } from './read-groups.js';
import { sentenceGroups, thingNumbers } from './sentence-groups.js';

/** About thirty articles'. */
const REMEMBERED_GROUPS = 2000;

/** Things are numbered anew by each edit, so only how they recur within the group counts. */
function keyOf({ views, properties }: Question): string {
  const numbers = new Map([[NONE, NONE]]);
  const renumbered = (thing: number): number =>
    numbers.get(thing) ?? numbers.set(thing, numbers.size).size - 1;
  const described = views.map(({ sentence, tokens, subjectAt, valueAt, context }) => [
    sentence - at(views, 0).sentence,
    tokens.pieces?.key ?? tokens.bags,
    tokens.referents.map(renumbered),
    [subjectAt, valueAt, context],
  ]);
  return digest(JSON.stringify([described, properties.map(({ row, isQualified }) => [row, isQualified])]));
}

/** The paper's relation extractor. It corrects the encoder's logits, for the properties that rounds have taught it. */
export class PaperExtractor {
  readonly #answers = forgettable(new LRUCache<string, Answer>({ max: REMEMBERED_GROUPS }));
  readonly #layers: ServedLayers;

  constructor(
    private readonly model: Model,
    encoder: Encoder,
  ) {
    this.#layers = new ServedLayers(model, encoder);
  }

  async correct(document: Encoded, states: PageStates): Promise<Encoded> {
    const groups = sentenceGroups(document, states, this.model.spec);
    if (!groups.length) return document;
    const answers = await this.#read(groups);
    const corrections = new Corrections(thingNumbers(document), this.model.spec);
    groups.forEach((group, i) => corrections.add(group, at(answers, i)));
    return { ...document, candidates: document.candidates.map((one) => corrections.applyTo(one)) };
  }

  async #read(groups: readonly Question[]): Promise<Answer[]> {
    const keys = groups.map(keyOf);
    const answers = keys.map((key) => this.#answers.get(key));
    const unread = [...groups.keys()].filter((group) => !answers[group]);
    const fresh = await readGroups(
      unread.map((group) => at(groups, group)),
      this.model,
      this.#layers,
    );
    unread.forEach((group, i) => this.#answers.set(at(keys, group), (answers[group] = at(fresh, i))));
    return answers as Answer[];
  }
}
