import { SaxesParser } from 'saxes';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import { UnreadableError } from '../../src/core/ports/input.js';
import { decodeUtf8 } from './utf8.js';

/** An element of a dump that has just closed. */
export interface XmlElement {
  /** From below `<mediawiki>`, as in `page/revision/id`. */
  path: string;
  line: number;
  attributes: Record<string, string>;
  text: string;
  /** It held more than a page may, and `text` is only its start. */
  truncated: boolean;
}

/** A part of a multistream dump has pages with nothing around them. */
const ROOTS = ['mediawiki', 'siteinfo', 'page'];
const MAX_DEPTH = 16;
const NOT_A_DUMP = 'give a MediaWiki dump, or the output of Special:Export';

/**
 * The elements of one or more dumps in a row, in batches, with bounded memory. Where the XML is malformed or cut
 * short it throws `UnreadableError`, after all that came before.
 */
export async function* readElements(
  name: string,
  bytes: AsyncIterable<Buffer>,
): AsyncGenerator<XmlElement[]> {
  const scanner = new Scanner(name);
  const refuse = (): never => scanner.fail('it is not UTF-8 text: save it as UTF-8');
  try {
    for await (const chunk of decodeUtf8(bytes, refuse)) {
      scanner.write(chunk);
      yield scanner.closed.splice(0);
    }
    scanner.end();
  } catch (error) {
    yield scanner.closed.splice(0);
    throw error;
  }
}

class Scanner {
  readonly closed: XmlElement[] = [];
  readonly #open: XmlElement[] = [];
  readonly #parser = new SaxesParser({ fragment: true, xmlns: false });
  #sawRoot = false;
  /** Characters since the parser last handed anything over. */
  #pending = 0;

  constructor(private readonly name: string) {
    const parser = this.#parser;
    parser.on('opentag', ({ name, attributes }) => this.#enter(name, attributes));
    parser.on('closetag', () => this.closed.push(...this.#open.splice(-1)));
    parser.on('text', (text) => this.#add(text));
    parser.on('cdata', (text) => this.#add(text));
    parser.on('doctype', () => this.fail(`a DOCTYPE is not read: ${NOT_A_DUMP}`));
    parser.on('error', ({ message }) => {
      const within = this.#open.at(-1);
      // Between dumps lie declarations out of their place, and a part's unmatched </mediawiki>.
      if (!within) return;
      const cause = message.replace(/^[\d:]+ |\.$/g, '').slice(0, 100);
      this.fail(
        `malformed XML (${cause}) in an element that starts at line ${within.line}: mend it, or get the file again`,
      );
    });
  }

  write(chunk: string): void {
    this.#pending += chunk.length;
    this.#parser.write(chunk);
    // saxes hands text over only at its end, however far that is, and has no public way to take it sooner.
    const buffer = this.#parser as unknown as { text: string };
    if (buffer.text.length > MAX_TEXT_BYTES) {
      this.#add(buffer.text);
      buffer.text = '';
    }
    if (this.#pending > MAX_MESSAGE_BYTES + chunk.length)
      this.fail('malformed XML (a tag or an entity never ends)');
  }

  end(): void {
    this.#parser.on('error', () => this.fail('the XML is cut short: get the whole file'));
    if (!this.#sawRoot) this.fail(`there is no XML element: ${NOT_A_DUMP}`);
    this.#parser.close();
  }

  #enter(tag: string, attributes: Record<string, string>): void {
    const name = tag.slice(tag.indexOf(':') + 1);
    const parent = this.#open.at(-1);
    if (!parent && !ROOTS.includes(name)) this.fail(`<${tag.slice(0, 40)}> starts no dump: ${NOT_A_DUMP}`);
    if (parent && name === 'mediawiki')
      this.fail('the XML is cut short before another dump: get the whole file');
    if (this.#open.length >= MAX_DEPTH) this.fail(`elements nest over ${MAX_DEPTH} deep: ${NOT_A_DUMP}`);
    if (parent?.path === 'page/revision/text')
      this.fail('malformed XML (a tag within <text>): write < as &lt;');
    const path = parent && parent.path !== 'mediawiki' ? `${parent.path}/${name}` : name;
    this.#open.push({ path, line: this.#parser.line, attributes, text: '', truncated: false });
    this.#sawRoot = true;
    this.#pending = 0;
    // The blank space between children would add up over a whole dump.
    if (parent) parent.text = '';
  }

  #add(text: string): void {
    const element = this.#open.at(-1);
    this.#pending = 0;
    if (!element) {
      // saxes hands an unmatched closing tag on as text.
      if (/\S/.test(text.replaceAll('</mediawiki>', '')))
        this.fail(`there is text outside any element: ${NOT_A_DUMP}`);
    } else if (!element.truncated) {
      element.text += text;
      element.truncated = element.text.length > MAX_TEXT_BYTES;
      if (element.truncated) element.text = element.text.slice(0, MAX_TEXT_BYTES);
    }
  }

  fail(reason: string): never {
    throw new UnreadableError(`${this.name} line ${this.#parser.line}: ${reason}`);
  }
}
