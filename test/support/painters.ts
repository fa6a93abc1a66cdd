import type { Entity } from '../../schemas/entity.js';
import type { LabelledPage } from '../../schemas/groups.js';
import { range } from '../../src/core/lists.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { Random } from '../../src/core/random.js';
import { read } from './encoder.js';
import { item, knowledgeBase, ref, statement, year } from './pages.js';

/** No starter knows these: the town that a person paints, and the year of the first exhibition of those paintings. */
export const [PAINTS, FIRST_SHOWN] = ['P99001', 'P99002'];

const GIVEN = ['Runa', 'Mira', 'Anna', 'Clara', 'Elena', 'Ida', 'Nora', 'Vera'];
const SURNAMES = ['Holm', 'Ness', 'Varga', 'Okel', 'Tanaka', 'Rossi', 'Novak', 'Meyer'];
const TOWNS = ['Saltby', 'Norwick', 'Lunsby', 'Harrowmere', 'Yarrowby', 'Tollan', 'Brenna', 'Oskerry'];

export const towns = TOWNS.map((name, n) =>
  item(`Q${100 + n}`, name, { statements: [statement('P31', ref('Q515'))] }),
);

/** The article on the nth painter. Its qualifier stands in another section, and so in another window. */
export function painter(n: number) {
  const random = new Random(n);
  const [born, painted, visited] = random.shuffled(towns);
  const [shown, left] = [1900 + (n % 30), 1940 + (n % 30)];
  const title = `${GIVEN[n % 8]} ${SURNAMES[Math.floor(n / 8) % 8]}`;
  const work = random.shuffled([
    `She painted many views of [[${painted.title}]].`,
    `She once changed trains at [[${visited.title}]].`,
  ]);
  const later = random.shuffled([
    `Her pictures of ${painted.title} were first shown in ${shown}.`,
    `She broke her leg in ${left}.`,
  ]);
  const text = `'''${title}''' was born in [[${born.title}]]. ${work.join(' ')}\n\n== Later life ==\n${later.join(' ')}`;
  const statements = [
    statement('P31', ref('Q5')),
    statement(PAINTS, ref(painted.id), { [FIRST_SHOWN]: year(shown) }),
  ];
  const items: Entity[] = [item(`Q${1000 + n}`, title, { statements }), ...towns];
  return { fields: { title, text, pageId: n }, items, painted, shown };
}

export async function labelledPainters(count: number): Promise<LabelledPage[]> {
  const pages: LabelledPage[] = [];
  for (const { fields, items } of range(count).map(painter))
    pages.push((await groupsOf((await read(fields, items)).document, knowledgeBase(items)))!);
  return pages;
}
