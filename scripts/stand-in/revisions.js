import { createHash } from 'node:crypto';
import { CATEGORY, parseTitle } from './titles.js';

export const inSeconds = (time) => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');

export const textOf = ({ text }) => (typeof text === 'function' ? text() : text);

export const measure = (text) => ({
  size: Buffer.byteLength(text),
  sha1: createHash('sha1').update(text).digest('hex'),
});

/** What MediaWiki derives from a page's text when it is saved. */
export function readLinks(text) {
  const target = /^\s*#REDIRECT\s*:?\s*\[\[(.*?)(?:\|.*?)?\]\]/i.exec(text)?.[1];
  const redirect = target && parseTitle(target);
  const live = text.replace(/<!--.*?-->|<nowiki>.*?<\/nowiki>/gs, '');
  const categories = [...live.matchAll(/\[\[\s*Category\s*:([^\]|]+)(?:\|[^\]]*)?\]\]/gi)]
    .map(([, name]) => parseTitle(name, CATEGORY).title)
    .filter(Boolean);
  return { redirect: redirect?.title ? redirect : undefined, categories: [...new Set(categories)].sort() };
}
