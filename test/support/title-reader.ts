import { TITLE, type Mention } from '../../src/core/document.js';
import type { Reader } from '../../src/core/ports/reader.js';

/** For tests of delivery, which need no model: it finds only the page's subject, so that linking has one lookup to make. */
export const readTitleOnly: Reader['read'] = async (_, { page, prose }) => {
  const { title = '' } = page;
  const subject = { sentence: TITLE, start: 0, end: title.length, text: title, link: { title } };
  const mentions: Mention[] = title ? [{ ...subject, kind: 'other', kinds: {} }] : [];
  return { page, prose, mentions, clusters: mentions.map((mention) => [mention]), candidates: [] };
};
