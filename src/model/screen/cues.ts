import { isLocal } from '../../facts/identity.js';
import { SUBJECT } from '../../labeling/candidates.js';
import { at } from '../../lists.js';
import { byIdentity } from '../../memo.js';
import { wordSet } from '../../text/grammar.js';
import { isCapitalised, lowerWords } from '../../text/words.js';
import { bucket } from '../features.js';
import { hashText } from '../../random.js';
import type { Token } from './lexicon.js';
import type { Site, TokenizedPage } from './tokens.js';

/** The hashed cues of one mention. The first `naming` of them say which thing it is, and training may hide those. */
export interface CueBag {
  cues: Int32Array;
  naming: number;
}

/** The same cues, for reading alone. Those that other mentions have too are `shared`, and summed only once. */
export interface MentionCues {
  cues: ArrayLike<number>;
  shared?: readonly (readonly number[])[];
}

type OwnCues = NonNullable<Token['ownCues']>;

const templates = new Map<string, number>();

export function combine(a: number, b: number): number {
  let x = (Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + b) | 0;
  x = Math.imul(x ^ (x >>> 13), 0x297a2d39);
  return x ^ (x >>> 16);
}

export function cueOf(template: string, a: number, b: number, c: number): number {
  let hash = templates.get(template);
  if (hash === undefined) templates.set(template, (hash = hashText(template) | 0));
  return combine(combine(combine(hash, a), b), c);
}

export const signedBucket = (count: number): number => Math.sign(count) * bucket(Math.abs(count));

/** For each sentence, a cue for each of its words that pass. */
export function wordCues(passes: (token: Token) => boolean): (tokens: readonly Token[]) => readonly number[] {
  return byIdentity((tokens) => tokens.filter(passes).map(({ stem }) => cueOf('any word', stem, 0, 0)));
}

/** The last token before `from` that passes, or −1. */
export function lastBefore(
  tokens: readonly Token[],
  from: number,
  passes: (token: Token) => boolean,
): number {
  let i = from - 1;
  while (i >= 0 && !passes(tokens[i]!)) i--;
  return i;
}

/** The token nearest to `from` that passes, or −1. Of two, the earlier. */
export function nearest(tokens: readonly Token[], from: number, passes: (token: Token) => boolean): number {
  const before = lastBefore(tokens, from, passes);
  const end = before < 0 ? tokens.length : Math.min(tokens.length, 2 * from - before);
  for (let i = from + 1; i < end; i++) if (passes(tokens[i]!)) return i;
  return before;
}

const IN_LISTS = wordSet(', and or the');
const isListed = ({ referent, word }: Token): boolean => referent > SUBJECT || IN_LISTS.has(word);

/** Gathers the cues of one mention. Stored models depend on each template's name and parts. */
export class Cues implements MentionCues {
  readonly tokens: readonly Token[];
  readonly shared: (readonly number[])[];
  cues: number[] = [];
  /** Where `cues` has those that say which thing is meant. */
  #naming: number[] = [];
  readonly #own: OwnCues;

  /** Starts with what the mention is, what stands around it, and where on the page its sentence is. */
  constructor(
    private readonly page: TokenizedPage,
    private readonly site: Site,
  ) {
    this.tokens = page.tokensOf(site.sentence);
    this.#own = at(this.tokens, site.token).ownCues ??= this.#ownCues();
    this.shared = [this.#own.cues];
  }

  get bag(): CueBag {
    const { cues, naming } = this.#own;
    const all = cues.concat(this.cues, ...this.shared.slice(1));
    const names = new Set([...naming, ...this.#naming.map((place) => cues.length + place)]);
    const ordered = [...names]
      .map((place) => all[place]!)
      .concat(all.filter((_, place) => !names.has(place)));
    return { cues: new Int32Array(ordered), naming: names.size };
  }

  idAt(token: number): number {
    return this.tokens[token]?.id ?? 0;
  }

  add(template: string, a: number | boolean = 0, b: number | boolean = 0, c: number | boolean = 0): void {
    this.cues.push(cueOf(template, +a, +b, +c));
  }

  /** A cue that says which thing is meant. */
  addName(template: string, part: number): void {
    this.#naming.push(this.cues.length);
    this.add(template, part);
  }

  /** The words of a referent's name, and its classes. */
  addNameOf(template: string, referent: number, said = ''): void {
    const { name, types } = at(this.page.page.referents, referent);
    for (const part of this.page.lexicon.nameParts(`${name} ${said}`)) this.addName(template, part);
    for (const type of types.slice(0, 4)) this.addName(template, hashText(type));
  }

  /** The way from the token at `anchor`, if the sentence has one, to the mention. */
  addPath(anchor: number): void {
    if (anchor < 0) return this.add('no anchor');
    const { token } = this.site;
    const side = Math.sign(token - anchor);
    const between = this.tokens.slice(Math.min(anchor, token) + 1, Math.max(anchor, token));
    const count = (passes: (token: Token) => boolean): number => Math.min(3, between.filter(passes).length);
    this.add('distance', signedBucket(token - anchor));
    this.add(
      'likes between',
      side,
      count(({ id }) => id === this.idAt(token)),
    );
    this.add(
      'verbs between',
      side,
      count(({ isVerb }) => isVerb),
    );
    this.add('after anchor', this.idAt(anchor), this.idAt(anchor + 1));
    this.add('before anchor', this.idAt(anchor - 1));
    if (between.length < 16) for (const { stem } of between) this.add('between', side, stem);
    if (between.length < 6)
      this.add(
        'path',
        side,
        between.reduce((hash, { id }) => combine(hash, id), 0),
      );
  }

  #ownCues(): OwnCues {
    this.#addValue();
    this.#addNeighbours();
    this.#addGovernors();
    const { position, section } = at(this.page.page.sentences, this.site.sentence);
    this.add('position', bucket(position));
    for (const word of section ? lowerWords(section).slice(0, 3) : ['']) this.add('section', hashText(word));
    const own = { naming: this.#naming, cues: this.cues };
    [this.#naming, this.cues] = [[], []];
    return own;
  }

  #addValue(): void {
    const { referent, text, stem } = at(this.tokens, this.site.token);
    const { value, name, mentions } = at(this.page.page.referents, referent);
    this.add('type', hashText(value.type));
    this.add('mentions', hashText(value.type), bucket(mentions));
    if (value.type === 'time') this.add('precision', value.precision);
    if (value.type === 'quantity') this.add('unit', hashText(value.unit));
    if (value.type !== 'entity') return;
    const length = (words: string): number => Math.min(4, words.split(' ').length);
    this.add('shape', isCapitalised(text), length(text), length(name));
    this.add('digits', /^\d/.test(text), /\d$/.test(text));
    if (!isLocal(value.id)) this.addName('item', 0);
    this.add('comma', name.includes(','));
    this.addName('title', hashText(name));
    this.addName('head', stem);
    this.addNameOf('name', referent, text);
  }

  #addNeighbours(): void {
    const { token } = this.site;
    const near = (offset: number): number => this.idAt(token + offset);
    for (const offset of [-3, -2, -1, 1, 2]) this.add('neighbour', offset, near(offset));
    this.add('two before', near(-2), near(-1));
    this.add('three before', near(-3), near(-2), near(-1));
    this.add('two after', near(1), near(2));
    this.add('either side', near(-1), near(1));
    this.add('cluster before', this.tokens[token - 1]?.clusters.fine);
    for (const { stem, word, clusters } of this.tokens.slice(Math.max(0, token - 7), token)) {
      this.add('earlier', stem);
      if (clusters.fine && word.length > 3) this.add('earlier cluster', clusters.fine);
    }
    for (const { stem } of this.tokens.slice(token + 1, token + 5)) this.add('later', stem);
  }

  /** The word that leads into the list that the mention stands in, and the verb before it. */
  #addGovernors(): void {
    const { token } = this.site;
    const lead = lastBefore(this.tokens, token, (other) => !isListed(other));
    const verb = lastBefore(this.tokens, token, ({ isVerb }) => isVerb);
    this.add('lead', this.idAt(lead));
    this.add('lead phrase', this.idAt(lead - 1), this.idAt(lead));
    this.add('lead distance', bucket(token - lead));
    this.add('verb', this.idAt(verb));
    this.add('verb cluster', this.tokens[verb]?.clusters.fine);
    this.add('verb and lead', this.idAt(verb), this.idAt(lead));
    this.add('verb and next', this.idAt(verb), this.idAt(verb + 1));
    this.add('verb and last', this.idAt(verb - 1), this.idAt(verb));
    const bracket = lastBefore(this.tokens, token, ({ word }) => word === '(' || word === ')');
    this.add('bracketed', this.tokens[bracket]?.word === '(');
  }
}
