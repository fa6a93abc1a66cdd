// Written from MediaWiki's syntax, and wider than the reader's own filter on purpose: a check that shared that
// filter could never fail. So it also flags some honest prose, such as the braces of a set.
const RESIDUE = Object.entries({
  brace: /[{}]/,
  link: /\[\[|\]\]|\[(?:https?:)?\/\/|\b(?:File|Image|Category):\S/,
  pipe: /\|/,
  emphasis: /''/,
  tag: /<\/?[a-z][a-z\d]{0,15}(?:\s[^<>]{0,200})?\/?>|<\/?ref|\/>|<!--|-->/i,
  entity: /&(?:[a-z][a-z\d]{1,8}|#\d{1,7}|#x[\da-f]{1,6});|&nbsp/i,
  heading: /==/,
  list: /^[*#:;]/,
  attribute: /\b(?:style|class|align|colspan|rowspan|width|bgcolor|url|title|date|name|alt) ?=/,
  image: /\b\d{2,4}px\b|\bthumb(?:nail)?\b ?[|\]]|\.(?:jpe?g|png|svg|gif)\b/i,
  switch: /__[A-Z]+__|~~~|#REDIRECT/,
  formula: /\\[a-z]{2,}/,
  note: /\[(?:\d{1,3}|edit|(?:citation|clarification) needed)\]/,
  private: /[\uFDD0-\uFDEF\p{Cc}]/u,
});

/** The first kind of markup that a sentence seems to hold. */
export function residueIn(text) {
  return RESIDUE.find(([, pattern]) => pattern.test(text))?.[0];
}
