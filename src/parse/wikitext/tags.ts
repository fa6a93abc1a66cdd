import type { Footnotes } from './footnotes.js';
import { GAP, NOTHING, type Rewritten } from './marks.js';

const VERBATIM = ['nowiki'];
const FORMULAS = ['math', 'chem', 'ce', 'hiero'];
const BLOCKS = (
  'gallery imagemap timeline graph mapframe score syntaxhighlight source pre poem blockquote table ' +
  'references inputbox categorytree templatedata'
).split(' ');
const HIDDEN = ['ref', 'includeonly', 'indicator', 'maplink', 'script', 'style'];

const OPENING = new RegExp(
  `<!--|<(${[...VERBATIM, ...FORMULAS, ...BLOCKS, ...HIDDEN].join('|')})(?=[\\s/>])[^<>]*>`,
  'gi',
);

function replacement(name: string, content: string): string {
  if (VERBATIM.includes(name)) {
    return NOTHING + content.replace(/[[\]{}|<>'=*#:;_]/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  if (FORMULAS.includes(name)) return GAP;
  return BLOCKS.includes(name) ? '\n\n' : NOTHING;
}

/** Removes comments, and the tags whose content is not prose. Like MediaWiki, it does so before all else. */
export function stripTags(wikitext: string, footnotes: Footnotes): Rewritten {
  const opening = new RegExp(OPENING);
  // Searching once more for an end tag that was missing before would take quadratic time.
  const neverClosed = new Set<string>();
  let [kept, read, inComment] = ['', 0, false];

  for (let tag = opening.exec(wikitext); tag; tag = opening.exec(wikitext)) {
    kept += wikitext.slice(read, tag.index);
    read = opening.lastIndex;
    const name = tag[1]?.toLowerCase();
    if (name === undefined) {
      const end = wikitext.indexOf('-->', read);
      inComment = end < 0;
      read = inComment ? wikitext.length : end + '-->'.length;
      if (wikitext[tag.index - 1] === '\n' && wikitext[read] === '\n') read++;
    } else if (tag[0].endsWith('/>') || neverClosed.has(name)) {
      kept += NOTHING + (name === 'ref' ? footnotes.add(tag[0]) : '');
    } else {
      const closing = new RegExp(`</${name}\\s*>`, 'gi');
      closing.lastIndex = read;
      const end = closing.exec(wikitext);
      if (end) {
        const content = wikitext.slice(read, end.index);
        kept += replacement(name, content) + (name === 'ref' ? footnotes.add(tag[0], content) : '');
        // The list at a page's foot may give the citations that its text only names.
        if (name === 'references') stripTags(content, footnotes);
        read = closing.lastIndex;
      } else neverClosed.add(name);
    }
    opening.lastIndex = read;
  }
  const inTag = /^<[a-z][^>]*$/i.test(wikitext.slice(Math.max(0, wikitext.lastIndexOf('<'))));
  return { text: kept + wikitext.slice(read), isOpen: inComment || inTag || neverClosed.size > 0 };
}
