import { range } from '../../src/core/lists.js';
import { Random } from '../../src/core/random.js';

const SYLLABLES = ['ka', 'lo', 'mir', 'tu', 'ven', 'dra', 'so', 'pel'];

/** Invented citations, whose last three fields come in any order. */
export function citations(count: number) {
  const random = new Random(1);
  const word = () =>
    range(3)
      .map(() => random.pick(SYLLABLES))
      .join('');
  const name = () => word().replace(/^./, (letter) => letter.toUpperCase());
  return range(count).map((i) => {
    const fields: [string, string[]][] = [
      ['author', [name()[0]!, '.', name(), '.']],
      ['title', [name(), ...range(2 + (i % 4)).map(word), '.']],
      ...random.shuffled<[string, string[]]>([
        ['journal', ['Journal', 'of', name(), ',']],
        ['pages', [random.pick(['pp', 'pages']), String(i + 10), ',']],
        ['date', [String(1950 + (i % 50)), ',']],
      ]),
    ];
    return {
      split: ['train', 'train', 'dev', 'test'][i % 4],
      tokens: fields.flatMap(([, tokens]) => tokens),
      labels: fields.flatMap(([label, tokens]) => tokens.map(() => label)),
    };
  });
}
