import { onDemand } from '../core/on-demand.js';
import { splitFrontMatter } from './front-matter.js';
import { readBlocks, removeNonProse } from './html/blocks.js';
import { parseHtml } from './html/tree.js';
import type { Content } from './paragraph.js';

const markdownIt = onDemand<typeof import('markdown-it').default>('markdown-it');

/** What note-taking tools and site generators add to CommonMark: footnotes, template tags and wiki links. */
const FOOTNOTE = /^\[\^[^\]\s]{1,40}\]:.*|\[\^[^\]\s]{1,40}\]/gm;
const TEMPLATE_TAG = /\{\{[<%][^{}]{0,400}[>%]\}\}|\{%[^{}]{0,400}%\}/g;
const WIKI_LINK = /(!?)\[\[(?:[^[\]|\n]{1,200}\|)?([^[\]|\n]{1,200})\]\](?!\()/g;
/** A copy from a web page may have these where a heading's or a list's mark needs a space. */
const AFTER_MARK = /^([ \t]{0,16}(?:#{1,6}|[-*+]|\d{1,9}\.))\u00A0/gm;

/** It is read as the HTML that it stands for, which also takes care of the HTML within it. */
export function readMarkdown(text: string): Content {
  const { body, ...metadata } = splitFrontMatter(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  const common = body
    .replace(AFTER_MARK, '$1 ')
    .replace(FOOTNOTE, '')
    .replace(TEMPLATE_TAG, '')
    .replace(WIKI_LINK, (_, isEmbedded: string, label: string) => (isEmbedded ? '' : label));
  const document = parseHtml(markdownIt()({ html: true }).render(common));
  removeNonProse(document.body);
  const { title, paragraphs } = readBlocks([document.body]);
  return { ...metadata, title: metadata.title ?? title, paragraphs };
}
