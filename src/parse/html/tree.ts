import { onDemand } from '../../core/on-demand.js';
import { BadMessageError } from '../../core/ports/errors.js';

const htmlparser2 = onDemand<typeof import('htmlparser2')>('htmlparser2');
const linkedom = onDemand<typeof import('linkedom')>('linkedom');

export const MAX_HTML_DEPTH = 256;

/** These tags are optional, so whatever they hold is put straight in the body. */
const FRAME = new Set(['html', 'head', 'body']);
/** Only these are looked at, and a DOM takes quadratic time over a tag with very many. */
const ATTRIBUTES =
  'id class role hidden aria-hidden style href rel name property itemprop content type datetime'.split(' ');

/** A page or a fragment, all in one body. Throws `BadMessageError` if it nests too deep. */
export function parseHtml(html: string): Document {
  const { document } = linkedom().parseHTML('<html><head></head><body></body></html>');
  const open: Element[] = [document.body];
  // The parser gives each entity apart.
  let text = '';
  const endText = (): void => {
    if (text) open.at(-1)!.append(text);
    text = '';
  };
  const parser = new (htmlparser2().Parser)({
    onopentag(name, attributes) {
      if (open.length > MAX_HTML_DEPTH)
        throw new BadMessageError(`elements nest over ${MAX_HTML_DEPTH} deep: close the tags that are open`);
      endText();
      const parent = open.at(-1)!;
      if (FRAME.has(name)) return void open.push(parent);
      const element = parent.appendChild(document.createElement(name));
      for (const key of ATTRIBUTES) if (key in attributes) element.setAttribute(key, attributes[key]!);
      open.push(element);
    },
    ontext: (piece) => void (text += piece),
    onclosetag() {
      endText();
      if (open.length > 1) open.pop();
    },
  });
  parser.end(html);
  endText();
  return document;
}

export function textOf(node: Node | null | undefined): string {
  return node?.textContent?.replace(/\s+/g, ' ').trim() ?? '';
}
