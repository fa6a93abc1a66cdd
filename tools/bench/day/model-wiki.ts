import { sumBy } from 'es-toolkit';
import type { Entity } from '../../../schemas/entity.js';
import { EMPTY_KNOWLEDGE_BASE, type KnowledgeBase } from '../../../src/core/ports/knowledge-base.js';
import { Random } from '../../../src/core/random.js';
import type { StandInOptions } from '../../stand-in/index.js';
import type { EntityJson } from '../../stand-in/wikibase/entity-store.js';
import { logNormal, zipf } from '../draws.js';

/** What the simulated day assumes of English Wikipedia. The docs say where each figure comes from. */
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
  /** They make a mean of 60 kB. */
  medianItemBytes: 25_000,
  itemSpread: 1.32,
};
const [ARTICLE, ALIAS, ITEM] = [/^Page (\d+)$/, /^Alias (\d+)$/, /^Q(\d+)$/];

/** What `make` gives for the number in a name, if the name has that form. */
function numbered<T>(name: string, form: RegExp, make: (number: number) => T): T | undefined {
  const number = Number(form.exec(name)?.[1]);
  return number ? make(number) : undefined;
}

export function textOf(number: number, revision: number): string {
  const random = new Random(number);
  const links = Array.from({ length: logNormal(random, MODEL.medianLinks, MODEL.linkSpread) }, () => {
    const [kind, target] = [random.next(), zipf(random, MODEL.articles)];
    if (kind < MODEL.redShare) return `[[Red ${Math.ceil(random.next() * MODEL.articles)}|x]]`;
    return `[[${kind < MODEL.redShare + MODEL.redirectShare ? 'Alias' : 'Page'} ${target}|x]]`;
  });
  const sentences = links.map((link, i) => (i % 20 === 19 ? `${link}.\n\nSee` : link));
  return `See ${sentences.join(' ')}.<!-- ${revision} -->`;
}

/** Only a subject's statements are ever read, so the other items are spared theirs. */
export const subjects = new Set<number>();

export function itemOf(number: number): EntityJson & { type: 'item' } {
  const [random, title] = [new Random(number + MODEL.articles), `Page ${number}`];
  const claims = Array.from({ length: subjects.has(number) ? MODEL.statements : 0 }, () => ({
    mainsnak: { datavalue: { type: 'wikibase-entityid', value: { id: `Q${zipf(random, MODEL.articles)}` } } },
    rank: 'normal',
  }));
  return {
    type: 'item',
    id: `Q${number}`,
    labels: { en: { language: 'en', value: title } },
    sitelinks: { enwiki: { site: 'enwiki', title } },
    claims: { P1: claims },
  };
}

export const fallbacks: StandInOptions['fallbacks'] = {
  pageByTitle: (title) =>
    numbered(title, ARTICLE, (pageId) => ({ pageId, text: '' })) ??
    numbered(title, ALIAS, (target) => ({
      pageId: MODEL.articles + target,
      text: `#REDIRECT [[Page ${target}]]`,
    })),
  entityById: (id) => numbered(id, ITEM, itemOf),
  entityByTitle: (title) => numbered(title, ARTICLE, itemOf),
};

/** The model's pages and items are small, so this says how large a reply would be with real ones. */
export function replyBytes(query: URLSearchParams): number {
  const values = (name: string): string[] => query.get(name)?.split('|') ?? [];
  if (!values('props').includes('claims')) return values('revids').length * MODEL.pageBytes;
  const bytesOf = (number: number): number =>
    logNormal(new Random(number + 2 * MODEL.articles), MODEL.medianItemBytes, MODEL.itemSpread);
  return (
    sumBy(values('ids'), (id) => numbered(id, ITEM, bytesOf) ?? 0) +
    sumBy(values('titles'), (title) => numbered(title, ARTICLE, bytesOf) ?? 0)
  );
}

function seeded<T>(keys: Iterable<string>, form: RegExp, make: (number: number) => T): Map<string, T> {
  const entry = (key: string, number: number): [string, T][] =>
    new Random(-number).next() < MODEL.unseededShare ? [] : [[key, make(number)]];
  return new Map([...keys].flatMap((key) => numbered(key, form, (number) => entry(key, number)) ?? []));
}

const entityOf = (n: number): Entity => ({
  id: `Q${n}`,
  label: `Page ${n}`,
  title: `Page ${n}`,
  aliases: [],
  statements: [],
});

/** A dump of that wiki's items, which no disk need hold. */
export const SEED: KnowledgeBase = {
  ...EMPTY_KNOWLEDGE_BASE,
  entities: async (ids) => seeded(ids, ITEM, entityOf),
  itemsByTitle: async (titles) => seeded(titles, ARTICLE, (number) => `Q${number}`),
  fingerprint: () => 'model',
};
