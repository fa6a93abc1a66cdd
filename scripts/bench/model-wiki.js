import { Random } from '../../dist/src/core/random.js';

/** What the simulated day assumes of English Wikipedia. docs/measurements.md says where each figure comes from. */
export const MODEL = {
  articles: 7_000_000,
  medianLinks: 88,
  linkSpread: 0.86,
  redirectShare: 0.15,
  redShare: 0.02,
  /** Items that are newer than the seed. */
  unseededShare: 0.01,
  statements: 20,
  pageBytes: 57_000,
  itemBytes: 30_000,
};

const numberIn = (text, form) => Number(form.exec(text)?.[1]) || undefined;
export const articleIn = (title) => numberIn(title, /^Page (\d+)$/);
const itemIn = (id) => numberIn(id, /^Q(\d+)$/);
const isSeeded = (number) => new Random(-number).next() >= MODEL.unseededShare;

/** Zipf's law, with an exponent of 1. */
const popular = (random) => Math.floor(MODEL.articles ** random.next());

export function textOf(number, revision) {
  const random = new Random(number);
  const normal = Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  const links = Array.from({ length: MODEL.medianLinks * Math.exp(MODEL.linkSpread * normal) }, () => {
    const [kind, target] = [random.next(), popular(random)];
    if (kind < MODEL.redShare) return `[[Red ${Math.ceil(random.next() * MODEL.articles)}|x]]`;
    return `[[${kind < MODEL.redShare + MODEL.redirectShare ? 'Alias' : 'Page'} ${target}|x]]`;
  });
  const sentences = links.map((link, i) => (i % 20 === 19 ? `${link}.\n\nSee` : link));
  return `See ${sentences.join(' ')}.<!-- ${revision} -->`;
}

/** Only a subject's statements are ever read, so the other items are spared theirs. */
export const subjects = new Set();

export function itemOf(number) {
  const [random, title] = [new Random(number + MODEL.articles), `Page ${number}`];
  const claim = () => ({
    mainsnak: { datavalue: { type: 'wikibase-entityid', value: { id: `Q${popular(random)}` } } },
    rank: 'normal',
  });
  return {
    type: 'item',
    id: `Q${number}`,
    labels: { en: { language: 'en', value: title } },
    sitelinks: { enwiki: { site: 'enwiki', title } },
    claims: { P1: Array.from({ length: subjects.has(number) ? MODEL.statements : 0 }, claim) },
  };
}

export const fallbacks = {
  pageByTitle(title) {
    const [article, target] = [articleIn(title), numberIn(title, /^Alias (\d+)$/)];
    if (target) return { pageId: MODEL.articles + target, text: `#REDIRECT [[Page ${target}]]` };
    return article && { pageId: article, text: '' };
  },
  entityById: (id) => itemIn(id) && itemOf(itemIn(id)),
  entityByTitle: (title) => articleIn(title) && itemOf(articleIn(title)),
};

/** A dump of that wiki's items, which no disk need hold. */
export function seed(empty) {
  const answer = (keys, numberOf, value) =>
    new Map(
      [...keys].flatMap((key) =>
        numberOf(key) && isSeeded(numberOf(key)) ? [[key, value(numberOf(key))]] : [],
      ),
    );
  const entity = (number) => ({
    id: `Q${number}`,
    label: `Page ${number}`,
    title: `Page ${number}`,
    aliases: [],
    statements: [],
  });
  return {
    ...empty,
    entities: async (ids) => answer(ids, itemIn, entity),
    itemsByTitle: async (titles) => answer(titles, articleIn, (number) => `Q${number}`),
    fingerprint: () => 'model',
  };
}
