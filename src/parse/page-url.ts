/** What MediaWiki's `wfUrlencode` leaves unescaped, though `encodeURIComponent` escapes it. */
const READABLE = /%(?:3B|40|24|2C|2F|3A)/g;

/** The URL that MediaWiki gives a page. `articlePath` is such as `https://en.wikipedia.org/wiki/$1`. */
export function pageUrl(articlePath: string, title: string): string {
  // Through UTF-8, since `encodeURIComponent` throws on half a surrogate pair.
  const name = encodeURIComponent(Buffer.from(title.replaceAll(' ', '_')).toString())
    .replace(READABLE, decodeURIComponent)
    .replaceAll("'", '%27');
  // A function, so that a `$` in the title is not read as a replacement pattern.
  return articlePath.replace('$1', () => name);
}
