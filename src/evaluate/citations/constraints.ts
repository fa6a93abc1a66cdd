import { isYear } from './features.js';

function among(...words: string[]): (token: string) => boolean {
  return (token) => words.includes(token.toLowerCase());
}

/** Constraints 3 to 11 of Chang et al. (2007): the fields that such a token must be in. */
const TOKEN_CONSTRAINTS: [applies: (token: string, index: number) => boolean, fields: string[]][] = [
  [(_, index) => index === 0, ['author', 'editor']],
  [among('pp', 'pages'), ['pages']],
  [isYear, ['date']],
  [among('"'), ['title']],
  [among('note', 'submitted', 'appear'), ['note']],
  [among('ca', 'australia', 'ny'), ['location']],
  [among('tech', 'technical'), ['tech']],
  [among('proc', 'journal', 'proceedings', 'acm'), ['journal', 'booktitle']],
  [among('ed', 'editors'), ['editor']],
];

/** For each token and then each field: 1 for each constraint that the field would satisfy, and −1 if violate. */
export function tokenSatisfaction(tokens: readonly string[], fields: readonly string[]): Int8Array {
  const satisfaction = new Int8Array(tokens.length * fields.length);
  tokens.forEach((token, i) => {
    for (const [, allowed] of TOKEN_CONSTRAINTS.filter(([applies]) => applies(token, i)))
      fields.forEach(
        (field, j) => (satisfaction[i * fields.length + j]! += allowed.includes(field) ? 1 : -1),
      );
  });
  return satisfaction;
}
