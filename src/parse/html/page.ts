import type { Content } from '../paragraph.js';
import { readBlocks, removeNonProse } from './blocks.js';
import { mainContent } from './main-content.js';
import { metadataOf } from './metadata.js';
import { parseHtml } from './tree.js';

const WHOLE_PAGE = /<(?:!doctype|html|body|main|article|nav)[\s>]/i;

/** A whole page's main content, or all of a fragment, such as the body of a feed's item. */
export function readHtml(html: string): Content {
  const document = parseHtml(html);
  const metadata = metadataOf(document);
  removeNonProse(document.body);
  const { title, paragraphs } = readBlocks(WHOLE_PAGE.test(html) ? mainContent(document) : [document.body]);
  return { ...metadata, title: metadata.title ?? title, paragraphs };
}
