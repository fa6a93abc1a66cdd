import { BadMessageError } from '../../core/ports/errors.js';
import type { Library } from './library.js';
import type { Links } from './links.js';
import { NOTHING, type Rewritten } from './marks.js';
import { renderTemplate } from './templates.js';

/** How deep templates and links may lie within each other. Unclosed ones count. */
export const MAX_NESTING = 64;

interface Frame {
  opener: '' | '[[' | '{{' | '{{{';
  /** The parts before the latest `|`, and the part after it. */
  parts: string[];
  current: string;
}

class Expansion {
  readonly #outer: Frame[] = [];
  #frame: Frame = { opener: '', parts: [], current: '' };

  constructor(
    private readonly links: Links,
    private readonly library: Library,
  ) {}

  write(text: string): void {
    this.#frame.current += text;
  }

  open(opener: Frame['opener']): void {
    // A link's target holds no other link, so the earlier brackets were a slip.
    if (opener === '[[' && this.#frame.opener === '[[' && this.#frame.parts.length === 0) this.#abandon();
    if (this.#outer.length >= MAX_NESTING) {
      throw new BadMessageError(`text nests templates or links over ${MAX_NESTING} deep: close them`);
    }
    this.#outer.push(this.#frame);
    this.#frame = { opener, parts: [], current: '' };
  }

  pipe(): void {
    if (!this.#frame.opener) return this.write('|');
    this.#frame.parts.push(this.#frame.current);
    this.#frame.current = '';
  }

  /** Closes templates and parameters with a run of `count` braces. */
  closeBraces(count: number): void {
    while (count >= 2 && [this.#frame, ...this.#outer].some(({ opener }) => opener.startsWith('{'))) {
      while (this.#frame.opener === '[[') this.#abandon();
      const { opener } = this.#frame;
      const [name = '', ...parts] = this.#pop();
      const isParameter = opener === '{{{' && count >= 3;
      if (isParameter) this.write(parts[0] ?? NOTHING);
      else this.write(opener.slice(2) + renderTemplate(name, parts, this.links, this.library));
      count -= isParameter ? 3 : 2;
    }
    this.write('}'.repeat(count));
  }

  /** Closes links with a run of `count` brackets, which the letters of `trail` follow. */
  closeBrackets(count: number, trail: string): void {
    while (count >= 2 && this.#frame.opener === '[[') {
      // In [[File:A.jpg|by [https://example.org B]]], the first bracket ends the external link.
      const { current } = this.#frame;
      if (count % 2 === 1 && current.lastIndexOf('[') > current.lastIndexOf(']')) {
        this.write(']');
        count--;
      }
      count -= 2;
      const [target = '', ...label] = this.#pop();
      this.write(this.links.render(target, label.length ? label.join('|') : undefined, count ? '' : trail));
      if (count === 0) return;
    }
    this.write(']'.repeat(count % 2) + trail);
  }

  finish(): Rewritten {
    const isOpen = this.#outer.length > 0;
    while (this.#frame.opener) this.#abandon();
    return { text: this.#frame.current, isOpen };
  }

  #pop(): string[] {
    const { parts, current } = this.#frame;
    this.#frame = this.#outer.pop() ?? this.#frame;
    return [...parts, current];
  }

  /** Stray brackets are dropped. Stray braces stay, so that the sentence with their parameters is left out. */
  #abandon(): void {
    const { opener } = this.#frame;
    const text = this.#pop().join('|');
    this.write(opener === '[[' ? text : opener + text);
  }
}

/** Replaces templates and wikilinks by marked text, innermost first, in one pass. */
export function expand(wikitext: string, links: Links, library: Library): Rewritten {
  const expansion = new Expansion(links, library);
  let read = 0;
  for (const { 0: token, 1: trail = '', index } of wikitext.matchAll(/\{\{+|\}\}+|\[\[+|\]\]+([a-z]*)|\|/g)) {
    expansion.write(wikitext.slice(read, index));
    read = index + token.length;
    if (token === '|') expansion.pipe();
    else if (token.startsWith('}')) expansion.closeBraces(token.length);
    else if (token.startsWith(']')) expansion.closeBrackets(token.length - trail.length, trail);
    else if (token.startsWith('[')) {
      expansion.write('['.repeat(token.length % 2));
      expansion.open('[[');
    } else {
      for (let left = token.length; left > 0; left -= left === 3 ? 3 : 2)
        expansion.open(left === 3 ? '{{{' : '{{');
    }
  }
  expansion.write(wikitext.slice(read));
  return expansion.finish();
}
