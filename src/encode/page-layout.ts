import { once } from 'es-toolkit/function/once';
import type { Sentence } from '../../schemas/prose.js';
import type { Language } from '../core/language.js';
import { at, range } from '../core/lists.js';
import { byText } from '../core/memo.js';
import { layOut, type LaidOut, type WindowHeading } from './input.js';
import type { Tokenizer } from './tokenizer.js';
import { sectionsOf, sectionWindows } from './windows.js';

/** A window, whose sentences count from the first of its section. */
export interface PlacedWindow {
  /** That sentence's number on the page. */
  offset: number;
  /** Under the page's heading, unless another is given. */
  layOut: (heading?: WindowHeading) => LaidOut;
}

/** All that decides a section's windows. */
type Section = [heading: WindowHeading | null, sentences: Sentence[]];

/** In characters: the longest articles. */
const REMEMBERED = 300_000;

/** Lays pages out in windows. An edit leaves most sections as they were, and those are not laid out again. */
export class PageLayout {
  readonly #section = byText((key) => this.#layOut(JSON.parse(key) as Section), REMEMBERED);

  constructor(private readonly reading: { tokenizer: Tokenizer; language: Language }) {}

  *windowsOf(sentences: readonly Sentence[], heading?: WindowHeading): Generator<PlacedWindow> {
    const { title, isName, link } = heading ?? {};
    for (const numbers of sectionsOf(sentences)) {
      const [offset, first] = [at(numbers, 0), at(sentences, at(numbers, 0))];
      const own = numbers.map((number) => {
        const { text, section, paragraph, links, bold, relativeDates } = at(sentences, number);
        // Only the page's first sentence names its subject in bold.
        return {
          text,
          section,
          paragraph: paragraph - first.paragraph,
          links,
          bold: number ? [] : bold,
          relativeDates,
        };
      });
      for (const layOut of this.#section(JSON.stringify([heading && { title, isName, link }, own])))
        yield { offset, layOut };
    }
  }

  #layOut([heading, sentences]: Section): PlacedWindow['layOut'][] {
    return sectionWindows(sentences, range(sentences.length), this.reading.tokenizer).map((window) => {
      const usual = once(() => layOut(window, heading ?? undefined, sentences, this.reading));
      return (other) => (other ? layOut(window, other, sentences, this.reading) : usual());
    });
  }
}
