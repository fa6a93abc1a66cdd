import type { Kind } from '../../schemas/encoder.js';
import { inTextOrder, TITLE, type Candidate, type Mention } from '../core/document.js';
import type { Language } from '../core/language.js';
import { best } from '../core/odds.js';
import { groupBy } from '../core/lists.js';
import { Bearers } from './bearers.js';

export const isLiteral = ({ kind }: Pick<Mention, 'kind'>): boolean => kind === 'time' || kind === 'quantity';
export const isName = (mention: Mention): boolean => mention.kind !== 'reference' && !isLiteral(mention);

/** The chance that the thing that these all mention is of one of some kinds. It is 1 where none of them says. */
export function chanceOf(kinds: readonly Kind[], mentions: readonly Mention[]): number {
  let [total, telling] = [0, 0];
  for (const mention of mentions) {
    if (mention.kind === 'reference' || mention.sentence === TITLE) continue;
    for (const kind of kinds) total += mention.kinds[kind] ?? 0;
    telling++;
  }
  return telling ? total / telling : 1;
}

export function kindOf(mentions: readonly Mention[]): Kind {
  const kinds = new Set(mentions.filter(isName).map(({ kind }) => kind));
  return best(kinds, (kind) => (kinds.size > 1 ? chanceOf([kind], mentions) : 1)) ?? 'other';
}

function fullness({ text, sentence }: Mention): number {
  if (sentence === TITLE) return Infinity;
  let spaces = 0;
  for (let place = 0; (place = text.indexOf(' ', place) + 1);) spaces++;
  return spaces + (text === text.toUpperCase() ? 0 : 0.5);
}

/** The page's title, or else the name of most words, in ordinary case if the text has it so. */
export function fullestName(mentions: readonly Mention[]): string {
  const names = mentions.filter(isName);
  return (names.length > 1 ? best(names, fullness) : names[0])?.text ?? '';
}

const targetOf = ({ link }: Mention): string | undefined => link?.id ?? link?.title;

/** Disjoint sets of mentions, none of which holds links to two things. */
class Clusters {
  readonly #members = new Map<Mention, { mentions: Mention[]; target?: string }>();

  constructor(mentions: readonly Mention[]) {
    for (const mention of mentions)
      this.#members.set(mention, { mentions: [mention], target: targetOf(mention) });
  }

  join(a: Mention, b: Mention): boolean {
    const [small, large] = [this.#members.get(a), this.#members.get(b)].sort(
      (x, y) => (x?.mentions.length ?? 0) - (y?.mentions.length ?? 0),
    );
    if (!small || !large || small === large) return small === large;
    if (small.target && large.target && small.target !== large.target) return false;
    large.target ??= small.target;
    for (const mention of small.mentions) {
      large.mentions.push(mention);
      this.#members.set(mention, large);
    }
    return true;
  }

  areOne(a: Mention, b: Mention): boolean {
    return this.#members.get(a) === this.#members.get(b);
  }

  /** Those with a name, in the order of their first mentions. */
  list(): Mention[][] {
    return [...new Set(this.#members.values())]
      .map(({ mentions }) => mentions.toSorted(inTextOrder))
      .filter((mentions) => mentions.some(isName))
      .sort((a, b) => inTextOrder(a[0]!, b[0]!));
  }
}

function joinAlike(
  clusters: Clusters,
  mentions: readonly Mention[],
  keyOf: (mention: Mention) => string | undefined,
): void {
  for (const [key, [first, ...others]] of groupBy(mentions, keyOf))
    if (key && first) for (const other of others) clusters.join(first, other);
}

/** From this logit on, two mentions are of two things, though one has a short name of the other: a firm and its parent. */
const RELATED = 1;

function joinByName(clusters: Clusters, candidates: readonly Candidate[], language: Language): void {
  const ends = candidates
    .filter(({ logit }) => logit > RELATED)
    .flatMap(({ subject, value }) => [
      { one: subject, other: value },
      { one: value, other: subject },
    ]);
  const related = groupBy(ends, ({ one }) => one);
  const all = clusters.list();
  const bearers = new Bearers(all[0]?.[0]?.sentence === TITLE);
  for (const mentions of all) {
    const [mention, kind] = [mentions[0]!, kindOf(mentions)];
    const isRelatedTo = (thing: Mention): boolean =>
      mentions.some((one) => related.get(one)?.some(({ other }) => clusters.areOne(other, thing)));
    const [meant] = bearers.of(language.nameKey(fullestName(mentions)), kind, mention.sentence);
    const isSame =
      meant &&
      !(meant.isShort && isRelatedTo(meant.bearer.mention)) &&
      clusters.join(meant.bearer.mention, mention);
    const bearer = isSame ? meant.bearer : { mention, kind, mentions: 0, namedIn: mention.sentence };
    bearer.mentions += mentions.length;
    if (isSame && meant.isShort) continue;
    bearer.namedIn = mention.sentence;
    // A title says nothing of its kind.
    if (bearer.kind === 'other') bearer.kind = kind;
    const names = [...new Set(mentions.filter(isName).map(({ text }) => text))];
    const shorts = new Set(
      kind === 'person' || kind === 'organization'
        ? names.flatMap((name) => language.shortNames(name, kind))
        : [],
    );
    for (const key of new Set([...shorts, ...names.map((name) => language.nameKey(name))]))
      if (key) bearers.add(key, { bearer, isShort: shorts.has(key) });
  }
}

/**
 * Joins a page's names and references into one cluster for each thing: by their links, then by the encoder's
 * antecedents within a window, and then by name across windows. Each date and number stays alone.
 */
export function clustersOf(
  mentions: readonly Mention[],
  language: Language,
  candidates: readonly Candidate[] = [],
): Mention[][] {
  const entities = mentions.filter((mention) => !isLiteral(mention));
  const clusters = new Clusters(entities);
  joinAlike(clusters, entities, targetOf);
  for (const mention of entities) if (mention.antecedent) clusters.join(mention, mention.antecedent);
  joinByName(clusters, candidates, language);
  return [...clusters.list(), ...mentions.filter(isLiteral).map((mention) => [mention])];
}
