import { TITLE, type Document, type Encoded, type Link, type Mention, type Thing } from '../core/document.js';
import type { Language } from '../core/language.js';
import { valueKey } from '../facts/identity.js';
import { itemValue, localValue } from '../linking/linked-page.js';
import { resolveTargets } from '../linking/marked-sentences.js';
import { at, groupBy, joined } from '../lists.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { normalizeTitle } from '../text/wikitext/links.js';
import { clustersOf, fullestName, isLiteral } from './clusters.js';
import { itemsByName } from './items.js';

type Identity = Omit<Thing, 'mentions'>;

/** What the page's links and its stated subject stand for. */
async function linkedMentions(
  { page, prose, mentions }: Encoded,
  kb: KnowledgeBase,
): Promise<Map<Mention, Identity>> {
  const title = prose.format === 'wikitext' ? page.title && normalizeTitle(page.title) : undefined;
  const own: Link = { id: prose.subject, title };
  const resolve = await resolveTargets(
    page,
    [own, ...mentions.flatMap(({ link }) => link ?? [])],
    kb,
    prose.subjectAsOf,
  );
  return new Map(
    mentions.flatMap((mention) => {
      const link = mention.sentence === TITLE ? own : mention.link;
      return link?.id || link?.title ? [[mention, resolve({ ...mention, ...link }, mention.text)]] : [];
    }),
  );
}

async function entitiesOf(document: Encoded, kb: KnowledgeBase, language: Language): Promise<Thing[]> {
  const linked = await linkedMentions(document, kb);
  const targetOf = (mention: Mention): string | undefined => {
    const target = linked.get(mention);
    return target && valueKey(target.value);
  };
  const clusters = clustersOf(document.mentions, targetOf, language);
  const unlinked = clusters.filter((mentions) => !mentions.some((mention) => linked.has(mention)));
  const items = await itemsByName(unlinked, document, kb, language);
  return clusters.map((mentions) => {
    const item = items.get(mentions);
    const named = { item, value: item ? itemValue(item) : localValue(document.page, fullestName(mentions)) };
    return { ...(mentions.map((mention) => linked.get(mention)).find(Boolean) ?? named), mentions };
  });
}

function literalsOf({ prose, mentions }: Encoded, language: Language): Thing[] {
  return mentions.filter(isLiteral).flatMap((mention): Thing[] => {
    const { text } = at(prose.sentences, mention.sentence);
    const quantity = mention.kind === 'quantity' ? language.quantityAt(text, mention) : undefined;
    const read = mention.kind === 'time' ? language.timeAt(text, mention) : quantity && { value: quantity };
    return read ? [{ ...read, mentions: [mention] }] : [];
  });
}

/** Says what each mention stands for: an item, a local name, a time or a quantity. */
export async function link(document: Encoded, kb: KnowledgeBase, language: Language): Promise<Document> {
  const found = [...(await entitiesOf(document, kb, language)), ...literalsOf(document, language)];
  const things = new Map<Mention, Thing>();
  for (const same of groupBy(found, ({ value, hedge }) => `${valueKey(value)} ${hedge?.property}`).values()) {
    const thing = { ...at(same, 0), mentions: joined(same.map(({ mentions }) => mentions)) };
    for (const mention of thing.mentions) things.set(mention, thing);
  }
  return { ...document, things };
}
