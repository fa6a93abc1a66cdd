import { decodeXML } from 'entities';
import { Outline } from '../outline.js';
import type { Paragraph } from '../paragraph.js';
import { citationsOf } from './citations.js';
import { readPieces } from './pieces.js';

const REDIRECT = /^\s*#(?:redirect|weiterleitung|redirection|redirección|rinvia|перенаправление)[\s:]*\[\[/i;

/** Whether a sentence still holds wikitext, which only broken markup leaves. */
export function hasMarkup(text: string): boolean {
  return /\{\{|\}\}|\[\[|\]\]|\||<\/?ref\b|<!--|-->|&nbsp;|={2}[^=]{1,80}={2}|\[https?:/i.test(text);
}

/** Text that was cut out of an XML dump by hand still has every tag escaped. */
function unescaped(wikitext: string): string {
  const isEscaped = !wikitext.includes('<') && /&lt;(?:\/ref|ref |!--)/.test(wikitext);
  return isEscaped ? decodeXML(wikitext) : wikitext;
}

/** The paragraphs of running text, and the list items that are sentences. */
export function wikitextParagraphs(wikitext: string): Paragraph[] {
  if (REDIRECT.test(wikitext)) return [];
  const text = unescaped(wikitext);
  const pieces = readPieces(text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);
  const citations = citationsOf(pieces.map(({ footnotes }) => footnotes));
  const outline = new Outline();
  const paragraphs: Paragraph[] = [];
  let tableDepth = 0;
  pieces.forEach(({ blocks }, piece) => {
    for (const block of blocks) {
      if (block === 'table') tableDepth++;
      else if (block === 'end of table') tableDepth = Math.max(0, tableDepth - 1);
      else if ('level' in block) {
        outline.enter(block);
        // A template may have closed the table, unseen by us.
        tableDepth = 0;
      } else if (tableDepth === 0 && !outline.inAppendix && block.prose) {
        const { body, footnotes } = block.prose;
        const cited = footnotes.map((footnote) => citations[piece]?.[footnote]);
        paragraphs.push({ body, section: outline.section, citations: cited });
      }
    }
  });
  return paragraphs;
}
