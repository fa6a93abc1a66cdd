import type { Kind } from '../../schemas/encoder.js';
import { TITLE, type Mention } from '../core/document.js';

/** A thing that has been named, by its first mention. */
export interface Bearer {
  mention: Mention;
  kind: Kind;
  mentions: number;
  /** The sentence that last gave it a name other than a short one. */
  namedIn: number;
}

export interface Bearing {
  bearer: Bearer;
  isShort: boolean;
}

/** Of one name. Older bearers are forgotten, so a list of namesakes costs no more than its length. */
const MOST_BEARERS = 8;
/** In sentences: how long a full name keeps its short ones from an article's better-known namesake. */
const FRESH = 2;

/** Who has borne each name so far, in full or for short. */
export class Bearers {
  readonly #bearings = new Map<string, Bearing[]>();

  /** An article keeps to its cast, where any other text may move on to a namesake for good. */
  constructor(private readonly isArticle: boolean) {}

  add(key: string, bearing: Bearing): void {
    const others = (this.#bearings.get(key) ?? []).filter(({ bearer }) => bearer !== bearing.bearer);
    const isKept = ({ bearer }: Bearing, n: number): boolean =>
      n < MOST_BEARERS || bearer.mention.sentence === TITLE;
    this.#bearings.set(key, [bearing, ...others].filter(isKept));
  }

  /** Whom a name of this kind may mean in this sentence, the likeliest first. A short name keeps to its kind. */
  of(key: string, kind: Kind, sentence: number): Bearing[] {
    const claims: ((bearing: Bearing) => number | boolean)[] = [
      ({ bearer }) => bearer.mention.sentence === TITLE,
      ({ bearer }) => bearer.kind === kind,
      ({ isShort }) => !isShort,
      ({ bearer }) => this.isArticle && sentence - bearer.namedIn <= FRESH,
      ({ bearer }) => (this.isArticle ? bearer.mentions : bearer.namedIn),
    ];
    return (this.#bearings.get(key) ?? [])
      .filter(({ bearer, isShort }) => !isShort || bearer.kind === kind)
      .sort((a, b) => claims.map((claim) => Number(claim(b)) - Number(claim(a))).find(Boolean) ?? 0);
  }
}
