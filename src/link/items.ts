import type { Entity } from '../../schemas/entity.js';
import { TITLE, type Encoded, type Mention } from '../core/document.js';
import type { Language } from '../core/language.js';
import { HUMAN, typesOf } from '../core/classes.js';
import { lookUpMeanings } from './lookup.js';
import { settleByContext } from './namesakes.js';
import { at } from '../core/lists.js';
import type { KnowledgeBase, NameIndex } from '../core/ports/knowledge-base.js';
import { chanceOf, fullestName, isName, kindOf } from './clusters.js';

/** How many of a name's sentences may tell it from its namesakes. */
const CONTEXT = 3;
const SURE = 0.9;
/** What one text may ask of a live Wikibase. Titles go fifty to a request, but each name costs one. */
export const MOST_ASKED = { titles: 500, names: 25 };

const inTitleCase = (name: string): string =>
  name.replace(/\p{L}+/gu, (word, start: number) =>
    start && /^(?:OF|THE|AND|FOR)$/.test(word)
      ? word.toLowerCase()
      : word.charAt(0) + word.slice(1).toLowerCase(),
  );

/** What a thing may be called in the knowledge base, the likeliest first. A short name could be anybody's. */
function namesOf(mentions: readonly Mention[], language: Language): string[] {
  const [name, kind] = [fullestName(mentions), kindOf(mentions)];
  const inCapitals = name === name.toUpperCase() ? [inTitleCase(name)] : [];
  if (kind === 'person') return [name, ...inCapitals];
  const term = kind === 'concept' || kind === 'other' ? language.titleOf(name) : undefined;
  const capitalised = name.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
  const others = kind === 'place' ? mentions.filter(isName).map(({ text }) => text) : [];
  return [...new Set([term ?? name, capitalised, ...inCapitals, ...others])];
}

const mayBeOfKind = ({ kind }: Entity, mentions: readonly Mention[]): boolean =>
  !kind || kind === 'other' || chanceOf([kind], mentions) > 1 - SURE;

/** The user's word on an entity's kind outranks the encoder's, but only for a name just as they wrote it. */
export function fits(item: Entity, mentions: readonly Mention[]): boolean {
  const isNamed = ({ text }: Mention): boolean => text === item.label || item.aliases.includes(text);
  if (!mayBeOfKind(item, mentions) && !mentions.some(isNamed)) return false;
  const [types, person] = [typesOf(item), chanceOf(['person'], mentions)];
  return !types.length || (types.includes(HUMAN) ? person > 1 - SURE : person < SURE);
}

/** Every name that a dump knows, and the first few others. A common noun is not worth a request of its own. */
function sparingIndex(kb: KnowledgeBase, proper: ReadonlySet<string>): NameIndex {
  return {
    async itemsByTitle(titles) {
      const all = [...titles];
      const asked = await kb.itemsByTitle(all.slice(0, MOST_ASKED.titles));
      return new Map([...(await kb.offline.itemsByTitle(all.slice(MOST_ASKED.titles))), ...asked]);
    },
    async itemsByName(names) {
      const all = [...names];
      const known = await kb.offline.itemsByName(all);
      const unknown = all.filter((name) => proper.has(name) && !known.has(name));
      return new Map([...known, ...(await kb.itemsByName(unknown.slice(0, MOST_ASKED.names)))]);
    },
  };
}

/** The item of each cluster that has no link, where one of its names means one beyond doubt. */
export async function itemsByName(
  clusters: readonly Mention[][],
  { prose }: Encoded,
  kb: KnowledgeBase,
  language: Language,
): Promise<Map<Mention[], Entity>> {
  const names = clusters.map((mentions) => namesOf(mentions, language));
  // A wiki's budget can't pay for asking after every name, and its links name what matters.
  const proper = new Set(clusters.map(fullestName).filter((name) => /\p{Lu}/u.test(name)));
  const index = prose.format === 'text' ? sparingIndex(kb, proper) : kb.offline;
  const meanings = await lookUpMeanings(kb, new Set(names.flat()), index, () => true);
  const items = new Map<Mention[], Entity>();
  clusters.forEach((mentions, n) => {
    const options = at(names, n)
      .map((name) => (meanings.get(name) ?? []).filter((item) => fits(item, mentions)))
      .find(({ length }) => length);
    const sentences = mentions.filter(({ sentence }) => sentence !== TITLE).slice(0, CONTEXT);
    const context = sentences.map(({ sentence }) => at(prose.sentences, sentence).text);
    const [ofKind, rival] = options?.filter((item) => mayBeOfKind(item, mentions)) ?? [];
    const item =
      options?.length === 1 ? options[0] : rival && options ? settleByContext(options, context) : ofKind;
    if (item) items.set(mentions, item);
  });
  return items;
}
