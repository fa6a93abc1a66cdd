import type { Entity } from '../../schemas/entity.js';
import { byIdentity } from '../memo.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { itemValue, type NamedEntity } from './linked-page.js';
import { lookUpLinks } from './lookup.js';
import type { MarkedSentence } from './marked-sentences.js';
import type { Scan } from './scan.js';

/** By the title of each one's article. Prose seldom links a degree, and calls it by a common noun or by initials. */
const DEGREES: Record<string, string[]> = {
  "Associate's degree": ["associate's degree", 'associate degree'],
  "Bachelor's degree": ["bachelor's degree", 'bachelors degree', 'undergraduate degree'],
  'Bachelor of Arts': ['B.A.', 'A.B.', 'BA'],
  'Bachelor of Science': ['B.S.', 'B.Sc.', 'BSc', 'BS'],
  'Bachelor of Laws': ['LL.B.', 'LLB'],
  "Master's degree": ["master's degree", 'masters degree'],
  'Master of Arts': ['M.A.'],
  'Master of Science': ['M.S.', 'M.Sc.', 'MSc'],
  'Master of Business Administration': ['M.B.A.', 'MBA'],
  'Master of Laws': ['LL.M.', 'LLM'],
  Doctorate: ['doctorate', 'doctoral degree'],
  'Doctor of Philosophy': ['Ph.D.', 'Ph.D', 'PhD', 'D.Phil.', 'DPhil'],
  'Doctor of Medicine': ['M.D.'],
  'Medical degree': ['medical degree'],
  'Juris Doctor': ['J.D.'],
  'Law degree': ['law degree'],
};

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
