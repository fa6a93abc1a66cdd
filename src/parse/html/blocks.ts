import { Outline } from '../outline.js';
import type { Content } from '../paragraph.js';
import { plainParagraphs } from '../plain.js';
import { textOf } from './tree.js';

const NOT_PROSE =
  'script, style, template, noscript, title, svg, math, iframe, object, canvas, video, audio, button, select, textarea, ' +
  'pre, blockquote, figure, figcaption, caption, del, s, strike, rt, [hidden], [aria-hidden=true]';
const HIDDEN = /display\s?:\s?none|visibility\s?:\s?hidden/i;
const BLOCK = new Set(
  (
    'address article aside blockquote center dd details div dl dt fieldset figure footer form header hr li main nav ol p ' +
    'pre section summary table td th tr ul'
  ).split(' '),
);
const SENTENCE_END = /[.!?]["'”’)\]]?$/;
/** On a wiki these are footnotes, but in a user's own page they may be all its text. */
const NOTES = /^notes?:?$/i;
const TEXT_NODE = 3;

/** Takes out what a reader does not see, and what is code, a quotation, a caption or struck out. */
export function removeNonProse(root: Element): void {
  for (const element of root.querySelectorAll(NOT_PROSE)) element.replaceChildren();
  for (const element of root.querySelectorAll('[style]'))
    if (HIDDEN.test(element.getAttribute('style') ?? '')) element.remove();
}

/** Its digits would run into a year before it. The raised letters of "4th" and the power of "km2" are none. */
function isNoteMark(element: Element): boolean {
  if (element.localName !== 'sup') return false;
  const text = textOf(element);
  return (
    !/^\p{L}+$/u.test(text) && !(/^[23]$/.test(text) && element.previousSibling?.textContent?.endsWith('m'))
  );
}

/** The paragraphs under some elements. A first-level heading above them all is their title. */
export function readBlocks(roots: Element[]): Content {
  const content: Content = { paragraphs: [] };
  const outline = new Outline(NOTES);
  let pieces: string[] = [];

  function endBlock(isInTable: boolean): void {
    const text = pieces.join('').trim();
    pieces = [];
    // A table holds either data, or a whole page that is laid out with it.
    if (!text || outline.inAppendix || (isInTable && !SENTENCE_END.test(text.slice(-2)))) return;
    for (const paragraph of plainParagraphs(text, []))
      content.paragraphs.push({ ...paragraph, section: outline.section });
  }

  function visit(node: Node, isInTable: boolean): void {
    if (node.nodeType === TEXT_NODE) return void pieces.push(node.textContent!.replace(/[ \t\r\n]+/g, ' '));
    const element = node as Element;
    const name = element.localName?.toLowerCase();
    if (name === 'br') return void pieces.push('\n');
    if (isNoteMark(element)) return;
    const level = Number(/^h([1-6])$/.exec(name)?.[1]);
    if (level || BLOCK.has(name)) endBlock(isInTable);
    if (level === 1 && !content.title && !content.paragraphs.length) content.title = textOf(element);
    else if (level) outline.enter({ level, title: textOf(element) });
    else {
      for (const child of element.childNodes) visit(child, isInTable || name === 'table');
      if (BLOCK.has(name)) endBlock(isInTable);
    }
  }

  for (const root of roots) {
    visit(root, false);
    endBlock(false);
  }
  return content;
}
