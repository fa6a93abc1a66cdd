import type { Entity } from '../../schemas/entity.js';
import type { Prose, Sentence } from '../../schemas/prose.js';
import type { Kind } from '../../schemas/encoder.js';
import type { Qualifier, Value } from '../../schemas/value.js';
import type { PageRef } from '../../schemas/version.js';
import type { Span } from './span.js';

/** The number of the sentence of a mention that stands in the page's title. */
export const TITLE = -1;

export type Link = Pick<Sentence['links'][number], 'id' | 'title'>;

export interface Mention extends Span {
  sentence: number;
  text: string;
  kind: Kind;
  /** The chance of each kind. */
  kinds: Partial<Record<Kind, number>>;
  link?: Link;
  /** The mention in its window that the encoder takes for the same thing. */
  antecedent?: Mention;
}

export interface Hedged {
  /** What "after", "about" or "over" makes of a date or a number. */
  hedge?: Qualifier;
  /** "Between 1990 and 1995" bounds an event, but gives the very start and end of a term. */
  isOfRange?: true;
}

/** What some mentions all stand for: an entity, a time or a quantity. */
export interface Thing extends Hedged {
  value: Value;
  /** In the order of the text. */
  mentions: Mention[];
  item?: Entity;
}

export interface RoleScore {
  role: string;
  mention: Mention;
  logit: number;
}

/** What two mentions in one window say of a property. */
export interface Candidate {
  window: number;
  subject: Mention;
  property: string;
  value: Mention;
  logit: number;
  roles: RoleScore[];
  /** The logit that the fact holds no longer. It is on the pair that has the roles. */
  ended?: number;
  /** Present where the extractor read it. */
  extracted?: {
    /** What it added to the pair scorer's logit. */
    correction: number;
    /** The main sentence, then those that the supplementary agent chose. */
    sentences: number[];
  };
}

/** A page on its way through the reader. Each stage adds a layer, and changes none. */
export interface Document {
  page: PageRef;
  prose: Prose;
  mentions: Mention[];
  /** The mentions of each thing, in the order of the text. Each date and number stands alone. */
  clusters: Mention[][];
  candidates: Candidate[];
  /** By mention. A reference to nothing named has none, nor has a time or a number that can't be read. */
  things: ReadonlyMap<Mention, Thing>;
}

export type Parsed = Pick<Document, 'page' | 'prose'>;
export type Encoded = Omit<Document, 'things'>;

/** The sentence that says it: the later of its two mentions'. */
export function mainSentence({ subject, value }: Pick<Candidate, 'subject' | 'value'>): number {
  return Math.max(subject.sentence, value.sentence);
}

/** An article has a subject, and so has a text that states one. Any other text's title may still name a thing. */
export function hasSubject({ format, subject }: Pick<Prose, 'format' | 'subject'>): boolean {
  return format === 'wikitext' || subject !== undefined;
}

export function inTextOrder(a: Mention, b: Mention): number {
  return a.sentence - b.sentence || a.start - b.start || b.end - a.end;
}
