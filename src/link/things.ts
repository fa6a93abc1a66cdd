import {
  inTextOrder,
  TITLE,
  type Document,
  type Encoded,
  type Mention,
  type Thing,
} from '../core/document.js';
import type { Language } from '../core/language.js';
import { qualifierKey, valueKey } from '../core/identity.js';
import { at, groupBy, flatten } from '../core/lists.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { fullestName, isLiteral } from './clusters.js';
import { identified } from './identify.js';
import { fits, itemsByName } from './items.js';
import { resolveTargets } from './targets.js';
import { bareTitle, itemValue, localValue, type NamedEntity } from './values.js';

type Identity = Pick<Thing, 'item'> & { value: NamedEntity };

/** What the page's links and its stated subject stand for. */
async function linkedMentions(
  { page, prose, mentions }: Encoded,
  kb: KnowledgeBase,
): Promise<Map<Mention, Identity>> {
  const own = mentions.find(({ sentence }) => sentence === TITLE)?.link ?? {};
  const links = mentions.flatMap(({ sentence, link }) => (sentence !== TITLE && link) || []);
  const resolve = await resolveTargets(page, [own, ...links], kb, prose.subjectAsOf);
  return new Map(
    mentions.flatMap((mention) => (mention.link ? [[mention, resolve(mention.link, mention.text)]] : [])),
  );
}

/** Tells which of a page's linked items a cluster names by its label, its title or an alias, if just one. */
function aliasFinder(
  linked: Iterable<Identity>,
  language: Language,
): (mentions: Mention[]) => Identity | undefined {
  const items = new Map([...linked].flatMap(({ item }) => (item ? [[item.id, item]] : [])));
  const bearers = [...items.values()].flatMap((item) => {
    const names = [item.label ?? '', bareTitle(item.title ?? ''), ...item.aliases];
    return [...new Set(names.map((name) => language.nameKey(name)))].flatMap((key) =>
      key ? [{ key, item }] : [],
    );
  });
  const byKey = groupBy(bearers, ({ key }) => key);
  return (mentions) => {
    const named = byKey.get(language.nameKey(fullestName(mentions))) ?? [];
    const [one, rival] = named.filter(({ item }) => fits(item, mentions));
    return one && !rival ? { item: one.item, value: itemValue(one.item) } : undefined;
  };
}

async function entitiesOf(document: Encoded, kb: KnowledgeBase, language: Language): Promise<Thing[]> {
  const linked = await linkedMentions(document, kb);
  const byAlias = aliasFinder(linked.values(), language);
  const clusters = document.clusters.filter((mentions) => !isLiteral(at(mentions, 0)));
  const known = clusters.map(
    (mentions) => mentions.map((one) => linked.get(one)).find(Boolean) ?? byAlias(mentions),
  );
  const items = await itemsByName(
    clusters.filter((_, n) => !known[n]),
    document,
    kb,
    language,
  );
  const titled = new Map(
    [...linked.values()].flatMap(({ item, value }) => (item ? [] : [[value.label, value]])),
  );
  return clusters.map((mentions, n) => {
    const [item, name] = [items.get(mentions), fullestName(mentions)];
    const named = {
      item,
      value: item ? itemValue(item) : (titled.get(name) ?? localValue(document.page, name)),
    };
    return { ...(known[n] ?? named), mentions };
  });
}

function literalsOf({ prose, mentions }: Encoded, language: Language): Thing[] {
  return mentions.filter(isLiteral).flatMap((mention): Thing[] => {
    const { text, relativeDates } = at(prose.sentences, mention.sentence);
    const read =
      mention.kind === 'time'
        ? language.timeAt(text, mention, relativeDates)
        : language.quantityAt(text, mention);
    return read ? [{ ...read, mentions: [mention] }] : [];
  });
}

/** Says what each mention stands for: an item, a local name, a time or a quantity. */
export async function link(document: Encoded, kb: KnowledgeBase, language: Language): Promise<Document> {
  const found = [...(await entitiesOf(document, kb, language)), ...literalsOf(document, language)];
  const things = new Map<Mention, Thing>();
  for (const same of groupBy(found, ({ value, hedge, isOfRange }) =>
    [valueKey(value), hedge && qualifierKey(hedge), isOfRange].join(),
  ).values()) {
    const thing = {
      ...at(same, 0),
      mentions: flatten(same.map(({ mentions }) => mentions)).sort(inTextOrder),
    };
    for (const mention of thing.mentions) things.set(mention, thing);
  }
  return { ...document, things: identified(document, things, language) };
}
