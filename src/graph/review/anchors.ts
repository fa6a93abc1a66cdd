import type { Anchor } from '../../../schemas/verdict.js';
import { inTextOrder, TITLE, type Document, type Mention, type Thing } from '../../core/document.js';
import { digest } from '../../core/identity.js';
import { at } from '../../core/lists.js';
import { byIdentity } from '../../core/memo.js';
import { best } from '../../core/odds.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { overlaps } from '../../core/span.js';
import { en } from '../../lang/en/index.js';
import { isLiteral, isName } from '../../link/clusters.js';
import { link } from '../../link/things.js';
import { storableText } from '../storable.js';
import { hashOfValue } from './verdicts.js';

export type Place = Pick<Mention, 'sentence' | 'start' | 'end' | 'kind'>;

export const hashOfSentence = ({ prose }: Document, sentence: number): string =>
  digest(storableText(at(prose.sentences, sentence).text));

/** The number of each sentence, by its hash. */
export const sentenceNumbers = byIdentity(
  (document: Document) => new Map(document.prose.sentences.map((_, n) => [hashOfSentence(document, n), n])),
);

/** In that sentence, or else the last before it, or else the first after it. */
export function nearest<T extends Pick<Place, 'sentence'>>(places: Iterable<T>, main: number): T | undefined {
  return best(places, ({ sentence }) => (sentence <= main ? sentence + 2 : -sentence));
}

/** A pronoun may mean something else to another model, so only a name can anchor a thing. A title outlasts any edit. */
export function nameOf({ mentions }: Thing, main: number): Mention | undefined {
  const names = mentions.filter(({ kind }) => kind !== 'reference');
  return names.find(({ sentence }) => sentence === main) ?? names.find(isTitle) ?? nearest(names, main);
}

const isTitle = ({ sentence }: Place): boolean => sentence === TITLE;
const sortOf = (place: Place): string => (isLiteral(place) ? place.kind : 'name');

/** The mention that has just those words, and stands for that sort of thing. */
export function mentionAt({ things }: Document, place: Place): Mention | undefined {
  const { sentence, start, end } = place;
  return [...things.keys()].find(
    (one) =>
      one.sentence === sentence && one.start === start && one.end === end && sortOf(one) === sortOf(place),
  );
}

export function placeOf(document: Document, { sentence: hash, start, end, kind }: Anchor): Place | undefined {
  const sentence = hash === undefined ? undefined : sentenceNumbers(document).get(hash);
  return sentence === undefined ? undefined : { sentence, start, end, kind };
}

/**
 * The mention that an anchor points at. Another model may give its thing other bounds, and an edit may rewrite a
 * sentence that only gave the name.
 */
export function anchored(document: Document, anchor: Anchor, main: number): Mention | undefined {
  const place = placeOf(document, anchor);
  const thing = [...document.things.values()].find(({ value }) => hashOfValue(value) === anchor.thing);
  if (!place && thing && !isLiteral(anchor)) return nameOf(thing, main);
  if (!place) return anchor.sentence === undefined ? [...document.things.keys()].find(isTitle) : undefined;
  return (
    mentionAt(document, place) ??
    thing?.mentions.find((one) => one.sentence === place.sentence && overlaps(one, place))
  );
}

/** Gives the document a mention in each of these places, where the encoder saw none, and links it anew. */
export async function withMentions(
  document: Document,
  places: Place[],
  kb: KnowledgeBase,
): Promise<Document> {
  const missed = new Map(places.map((place) => [JSON.stringify(place), place]));
  if (!missed.size) return document;
  const [mentions, clusters] = [[...document.mentions], [...document.clusters]];
  for (const place of missed.values()) {
    const text = at(document.prose.sentences, place.sentence).text.slice(place.start, place.end);
    const mention = { ...place, text, kinds: { [place.kind]: 1 } };
    const isNamesake = (other: Mention): boolean =>
      isName(other) && en.nameKey(other.text) === en.nameKey(text);
    const same = isName(mention) ? clusters.findIndex((cluster) => cluster.some(isNamesake)) : -1;
    mentions.push(mention);
    if (same < 0) clusters.push([mention]);
    else clusters[same] = [...at(clusters, same), mention].sort(inTextOrder);
  }
  return link({ ...document, mentions: mentions.sort(inTextOrder), clusters }, kb, en);
}
