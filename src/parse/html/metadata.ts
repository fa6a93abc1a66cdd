import type { Metadata } from '../paragraph.js';
import { textOf } from './tree.js';

const PUBLISHED = /^(?:article:published_time|datePublished|(?:pub|dc\.|dcterms\.)?date|dcterms\.issued)$/i;
const JSON_LD_PUBLISHED = /"datePublished"\s{0,9}:\s{0,9}"([^"]{1,60})"/;

export function metadataOf(document: Document): Metadata {
  const tags = [...document.querySelectorAll('meta, time')];
  const tagged = (wanted: RegExp): string | undefined =>
    tags
      .filter((tag) =>
        ['property', 'name', 'itemprop'].some((key) => wanted.test(tag.getAttribute(key) ?? '')),
      )
      .map((tag) => tag.getAttribute('content') ?? tag.getAttribute('datetime'))
      .find(Boolean) ?? undefined;
  const linkedData = [...document.querySelectorAll('script[type="application/ld+json"]')].map(textOf).join();
  return {
    title:
      tagged(/^og:title$/) ??
      (textOf(document.querySelector('article h1, main h1') ?? document.querySelector('body > title')) ||
        undefined),
    url: document.querySelector('link[rel=canonical]')?.getAttribute('href') ?? tagged(/^og:url$/),
    date:
      tagged(PUBLISHED) ??
      JSON_LD_PUBLISHED.exec(linkedData)?.[1] ??
      document.querySelector('article header time')?.getAttribute('datetime') ??
      undefined,
  };
}
