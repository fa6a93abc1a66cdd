import type { Entity } from '../../schemas/entity.js';
import { DEGREES } from '../lang/en/degrees.js';
import { byIdentity } from '../memo.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { itemValue, type NamedEntity } from './linked-page.js';
import { lookUpLinks } from './lookup.js';
import type { MarkedSentence } from './marked-sentences.js';
import type { Scan } from './scan.js';

const SPELLINGS = Object.entries(DEGREES).flatMap(([title, names]) =>
  [...new Set([...names, ...names.map((name) => name.replace("'", '’'))])].map((name) => {
    // Initials that stand before a surname are a person's.
    const pattern = new RegExp(
      `(?<![\\p{L}.])${name.replaceAll('.', '\\.')}(?![\\p{L}]| \\p{Lu}\\p{Ll})`,
      'u',
    );
    return { title, name, pattern };
  }),
);

const spellingsIn = byIdentity(({ text }: Scan) =>
  SPELLINGS.filter(({ name, pattern }) => text.includes(name) && pattern.test(text)),
);

/** The degrees that a text names and never links, by the words that it uses, and those of their items that the knowledge base has. */
export async function degreesIn(
  sentences: readonly MarkedSentence[],
  kb: KnowledgeBase,
  local: (name: string) => NamedEntity,
): Promise<{ names: [string, NamedEntity][]; items: Entity[] }> {
  const spelled = new Set(sentences.flatMap(({ scan }) => spellingsIn(scan)));
  const isLinked = (name: string): boolean =>
    sentences.some(({ links }) => links.some(({ text }) => text === name));
  const used = SPELLINGS.filter((spelling) => spelled.has(spelling) && !isLinked(spelling.name));
  const items = used.length
    ? await lookUpLinks(kb, new Set(used.map(({ title }) => title)))
    : new Map<string, Entity>();
  const names = used.map(({ name, title }): [string, NamedEntity] => {
    const item = items.get(title);
    return [name, item ? itemValue(item) : local(title)];
  });
  return { names, items: [...items.values()] };
}
