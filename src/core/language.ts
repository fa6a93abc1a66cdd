import type { Kind } from '../../schemas/encoder.js';
import type { EntityKind, QuantityValue, TimeValue } from '../../schemas/value.js';
import type { Hedged } from './document.js';
import type { Span } from './span.js';

export type Literal<Value> = Hedged & { value: Value };

export type DatedSpan = Span & { value: TimeValue };

/** A name, taken apart. */
export interface NameParts {
  /** What its fuller and shorter forms share. It is empty if the name could be anybody's. */
  stem: string;
  /** The stems that it is cut to as a rule, and those that it may be cut to. */
  shorts?: Record<'likely' | 'possible', string[]>;
  /** What tells it from others of its stem, such as a middle name. Two values agree if one starts with the other. */
  traits: Record<string, string>;
}

/** All that the reader knows of a language beyond what its encoder has learned. */
export interface Language {
  /** Those that are dates by their spelling. */
  datesIn(sentence: string): Span[];
  /** Reads a span that is known to be a time. `relative` has those that count from the document's date. */
  timeAt(sentence: string, span: Span, relative?: DatedSpan[]): Literal<TimeValue> | undefined;
  /** Reads a span that is known to be a number or an ordinal. */
  quantityAt(sentence: string, span: Span): Literal<QuantityValue> | undefined;
  /** The same for two spellings of one name. */
  nameKey(name: string): string;
  /** The keys of what a person or an organization of this name may be called for short. */
  shortNames(name: string, kind: 'person' | 'organization'): string[];
  nameParts(name: string, kind: EntityKind): NameParts;
  /** Whether another name that a page gives an organization is made from its own. */
  abbreviates(alias: string, name: string): boolean;
  /** The title of the article on a thing that prose calls by initials or a common noun, as it does a degree. */
  titleOf(term: string): string | undefined;
  /** The kinds of answer that a question's own words ask for, as "when" does a time. Most ask for none. */
  askedKinds(question: string): Kind[];
  /** Short articles in wikitext, by title. On these a round rehearses what the serving model knows. */
  articles: Record<string, string>;
}
