import type { Sentence } from '../../schemas/prose.js';
import type { Language } from '../core/language.js';
import { at } from '../core/lists.js';
import { byText } from '../core/memo.js';
import { layOut, type LaidOut, type WindowHeading } from './input.js';
import type { Tokenizer } from './tokenizer.js';
import { sectionsOf, windowsOf, type Window } from './windows.js';

/** A window, whose sentences count from the first of its section. */
export interface PlacedWindow {
  /** That sentence's number on the page. */
  offset: number;
  laidOut: LaidOut;
  under: (heading: WindowHeading) => LaidOut;
}

/** All that decides a section's windows. */
type Section = [heading: WindowHeading | null, sentences: Sentence[]];

/** In characters: the longest articles. */
const REMEMBERED = 300_000;

/** Lays pages out in windows. An edit leaves most sections as they were, and those are not laid out again. */
export class PageLayout {
  readonly #section = byText((key) => this.#layOut(JSON.parse(key) as Section), REMEMBERED);

  constructor(private readonly reading: { tokenizer: Tokenizer; language: Language }) {}

  windowsOf(sentences: readonly Sentence[], heading?: WindowHeading): PlacedWindow[] {
    const { title, isName, link } = heading ?? {};
    return sectionsOf(sentences).flatMap((numbers) => {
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
      return this.#section(JSON.stringify([heading && { title, isName, link }, own])).map(
        ({ window, laidOut }) => ({
          offset,
          laidOut,
          under: (other: WindowHeading) => layOut(window, other, own, this.reading),
        }),
      );
    });
  }

  #layOut([heading, sentences]: Section): { window: Window; laidOut: LaidOut }[] {
    return windowsOf(sentences, this.reading.tokenizer).map((window) => ({
      window,
      laidOut: layOut(window, heading ?? undefined, sentences, this.reading),
    }));
  }
}
