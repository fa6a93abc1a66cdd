import { partition } from 'es-toolkit';
import type { Revision } from '../../../schemas/revision.js';
import { Random } from '../../../src/core/random.js';
import type { StandIn } from '../../stand-in/index.js';
import { exponential } from '../draws.js';
import { itemOf, MODEL, subjects, textOf } from './model-wiki.js';

const [EDITS_A_SECOND, ITEM_EDITS_A_SECOND] = [2, 1];
/** A third of the edits return to a page that was edited some minutes before. */
const [RETURNING_SHARE, RETURN_SECONDS] = [1 / 3, 600];

/** Edits articles and items at random, without end, and times each edit of an article until it is built. */
export class Editors {
  /** The milliseconds that each built edit took. */
  readonly lags: number[] = [];
  readonly #random = new Random(1);
  readonly #edited: number[] = [];
  readonly #unbuilt = new Map<number, { revisionId: number; at: number }[]>();

  constructor(private readonly standIn: StandIn) {
    this.#atRandom(EDITS_A_SECOND, () => this.#editArticle());
    this.#atRandom(ITEM_EDITS_A_SECOND, () => standIn.wikidata.edit(itemOf(this.#anyArticle())));
  }

  noteBuilt({ pageId, revisionId }: Revision): void {
    const edits = this.#unbuilt.get(Number(pageId)) ?? [];
    const [later, built] = partition(edits, (edit) => edit.revisionId > Number(revisionId));
    this.lags.push(...built.map(({ at }) => Date.now() - at));
    this.#unbuilt.set(Number(pageId), later);
  }

  /** The milliseconds that each of the other edits has waited so far. */
  waits(): number[] {
    return [...this.#unbuilt.values()].flat().map(({ at }) => Date.now() - at);
  }

  #editArticle(): void {
    const earlier = (): number | undefined =>
      this.#edited.at(-1 - exponential(this.#random, RETURN_SECONDS * EDITS_A_SECOND));
    const number = (this.#random.chance(RETURNING_SHARE) && earlier()) || this.#anyArticle();
    subjects.add(number);
    const revisionId = 2 * MODEL.articles + this.#edited.push(number);
    this.standIn.wiki.edit({ title: `Page ${number}`, text: () => textOf(number, revisionId), revisionId });
    this.#unbuilt.set(number, [...(this.#unbuilt.get(number) ?? []), { revisionId, at: Date.now() }]);
  }

  #anyArticle(): number {
    return Math.ceil(this.#random.next() * MODEL.articles);
  }

  #atRandom(perSecond: number, act: () => void): void {
    setTimeout(() => (act(), this.#atRandom(perSecond, act)), exponential(this.#random, 1000 / perSecond));
  }
}
