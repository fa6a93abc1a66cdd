import { LRUCache } from 'lru-cache';
import type { ModelSpec } from '../../schemas/model.js';
import type { Encoded } from '../core/document.js';
import type { PageStates } from '../encode/states.js';
import { digest } from '../core/identity.js';
import { at } from '../core/lists.js';
import { forgettable } from '../core/memo.js';
import { Corrections } from './corrections.js';
import { NONE } from './features.js';
import type { Answer, GroupReader, Question } from './read-groups.js';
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

/** Without its candidates, which would take the whole page along to another process. */
function questionOf({ views, properties }: Question): Question {
  return { views, properties: properties.map(({ row, isQualified }) => ({ row, isQualified })) };
}

/** The paper's relation extractor. It corrects the encoder's logits, for the properties that rounds have taught it. */
export class PaperExtractor {
  readonly #answers = forgettable(new LRUCache<string, Promise<Answer>>({ max: REMEMBERED_GROUPS }));

  constructor(
    private readonly spec: ModelSpec,
    private readonly readGroups: GroupReader,
  ) {}

  async correct(document: Encoded, states: PageStates): Promise<Encoded> {
    const groups = sentenceGroups(document, states, this.spec);
    if (!groups.length) return document;
    const answers = await this.#read(groups);
    const corrections = new Corrections(thingNumbers(document), this.spec);
    groups.forEach((group, i) => corrections.add(group, at(answers, i)));
    return { ...document, candidates: document.candidates.map((one) => corrections.applyTo(one)) };
  }

  /** A group that an earlier revision has asked about is not read again, even if its answer is still to come. */
  #read(groups: readonly Question[]): Promise<Answer[]> {
    const keys = groups.map(keyOf);
    const answers = keys.map((key) => this.#answers.get(key));
    const unread = [...groups.keys()].filter((group) => !answers[group]);
    if (unread.length) {
      const fresh = this.readGroups(unread.map((group) => questionOf(at(groups, group))));
      fresh.catch(() => unread.forEach((group) => this.#answers.delete(at(keys, group))));
      unread.forEach((group, i) =>
        this.#answers.set(at(keys, group), (answers[group] = fresh.then((all) => at(all, i)))),
      );
    }
    return Promise.all(answers as Promise<Answer>[]);
  }
}
