import { setImmediate } from 'node:timers/promises';
import type { Sentence } from '../../schemas/prose.js';
import { hasSubject, TITLE, type Encoded, type Mention, type Parsed } from '../core/document.js';
import type { Language } from '../core/language.js';
import { best } from '../core/odds.js';
import { candidatesOf } from './candidates.js';
import { clustersOf, isLiteral, isName } from '../link/clusters.js';
import { at, groupBy, flatten } from '../core/lists.js';
import { normalizeTitle } from '../parse/wikitext/links.js';
import { headingOf, type EncoderInput, type LaidOut, type LaidWord, type WindowHeading } from './input.js';
import { PageLayout, type PlacedWindow } from './page-layout.js';
import { sentenceStates, type PageStates, type SentenceStates } from './states.js';
import { Tokenizer } from './tokenizer.js';
import type { WindowAnnotations } from './window-reader.js';

interface Focus extends WindowHeading {
  /** The mention that the heading stands for. */
  mention?: Mention;
}

interface Layers extends Pick<Encoded, 'mentions' | 'candidates'> {
  states: [number, SentenceStates][];
}

export interface EncodedPage {
  document: Encoded;
  states: PageStates;
}

export type Annotate = (input: EncoderInput) => Promise<WindowAnnotations>;

/** More than an article has. A book is laid out a part at a time, and leaves the event loop free in between. */
const WINDOWS_AT_ONCE = 200;

function rootOf(mention: Mention): Mention {
  return mention.antecedent ? rootOf(mention.antecedent) : mention;
}

/** The thing that a window mentions most, and of equals the first. */
function focusOf({ mentions }: Layers): Focus | undefined {
  const clusters = [...groupBy(mentions, rootOf)].filter(([root]) => isName(root));
  const [mention] = best(clusters, ([, own]) => own.length) ?? [];
  return mention && { title: mention.text, isName: true, mention };
}

function opensUnresolved({ mentions }: Layers): boolean {
  const first = mentions.find((mention) => mention.kind !== 'concept' && !isLiteral(mention));
  return first?.kind === 'reference' && !first.antecedent;
}

/** The encoder knows that "St. Ives" is one name, even where a sentence was split in it. Its place is its first part's. */
function wordsBetween(
  opening: LaidWord,
  closing: LaidWord,
  sentences: readonly Sentence[],
  offset: number,
): Pick<Mention, 'sentence' | 'start' | 'end' | 'text'> {
  const [sentence, last, { start }] = [offset + opening.sentence, offset + closing.sentence, opening];
  const parts = sentences
    .slice(sentence, last + 1)
    .map(({ text }, n) => text.slice(n ? 0 : start, sentence + n === last ? closing.end : undefined));
  return { sentence, start, end: start + at(parts, 0).length, text: parts.join(' ') };
}

async function layersOf(
  { laidOut, offset, number, focus }: { laidOut: LaidOut; offset: number; number: number; focus?: Focus },
  sentences: readonly Sentence[],
  annotate: Annotate,
): Promise<Layers> {
  const { input, words, links } = laidOut;
  const annotations = await annotate(input);
  const mentions = annotations.mentions.map(({ first, last, source, kind, kinds }): Mention => {
    if (source === 'title' && focus?.mention) return focus.mention;
    const link = source === 'link' ? links.get(first) : undefined;
    const { sentence, start, end, text } = wordsBetween(words[first]!, words[last]!, sentences, offset);
    return { sentence, start, end, text, kind, kinds, link };
  });
  annotations.antecedents.forEach((antecedent, n) => {
    if (antecedent !== undefined) at(mentions, n).antecedent = at(mentions, antecedent);
  });
  const states = sentenceStates(laidOut, annotations, (sentence) => at(sentences, offset + sentence).text);
  return {
    mentions,
    candidates: candidatesOf(annotations.pairs, mentions, number),
    states: states.map(([sentence, own]) => [offset + sentence, own]),
  };
}

/** Finds a page's mentions, what refers to what, and the candidates for its facts. It asks for many windows at once. */
export class PageEncoder {
  readonly #layout: PageLayout;

  constructor(
    vocabulary: readonly string[],
    private readonly language: Language,
  ) {
    this.#layout = new PageLayout({ tokenizer: new Tokenizer(vocabulary), language });
  }

  async encode({ page, prose }: Parsed, annotate: Annotate): Promise<EncodedPage> {
    const heading = await this.#headingOf({ page, prose }, annotate);
    const read = await this.#readWindows(prose.sentences, heading, annotate);
    const mentions = [...new Set(flatten(read.map((layers) => layers.mentions)))];
    const candidates = flatten(read.map((layers) => layers.candidates));
    return {
      document: {
        page,
        prose,
        mentions,
        clusters: clustersOf(mentions, this.language, candidates),
        candidates,
      },
      states: new Map(flatten(read.map(({ states }) => states))),
    };
  }

  async #readWindows(
    sentences: readonly Sentence[],
    heading: Focus | undefined,
    annotate: Annotate,
  ): Promise<Layers[]> {
    const [read, inHand]: [Layers[], Promise<Layers>[]] = [[], []];
    /** With no subject to refer to, an opening "She" needs the window before. */
    const unresolved = new Map<number, PlacedWindow>();
    const under = (window: PlacedWindow, number: number, focus?: Focus): Promise<Layers> =>
      layersOf(
        { laidOut: window.layOut(focus), offset: window.offset, number, focus: focus ?? heading },
        sentences,
        annotate,
      );
    async function readFirst(window: PlacedWindow, number: number): Promise<Layers> {
      const layers = await under(window, number);
      if (number && !heading?.isName && opensUnresolved(layers)) unresolved.set(number, window);
      return layers;
    }

    for (const window of this.#layout.windowsOf(sentences, heading)) {
      if (inHand.push(readFirst(window, read.length + inHand.length)) < WINDOWS_AT_ONCE) continue;
      read.push(...(await Promise.all(inHand.splice(0))));
      await setImmediate();
    }
    read.push(...(await Promise.all(inHand)));
    for (const [number, window] of [...unresolved].sort(([a], [b]) => a - b)) {
      const focus = focusOf(at(read, number - 1));
      if (focus) read[number] = await under(window, number, focus);
    }
    return read;
  }

  async #headingOf({ page, prose }: Parsed, annotate: Annotate): Promise<Focus | undefined> {
    const text = headingOf({ page, prose });
    if (!text) return undefined;
    const isName = hasSubject(prose) || (await this.#isName(text, annotate));
    const title = prose.format === 'wikitext' && page.title ? normalizeTitle(page.title) : undefined;
    const link = hasSubject(prose) ? { id: prose.subject, title } : undefined;
    const mention: Mention = {
      sentence: TITLE,
      start: 0,
      end: text.length,
      text,
      kind: 'other',
      kinds: {},
      link,
    };
    return { title: text, isName, link, ...(isName && { mention }) };
  }

  /** A text's title may be a headline or a file's name, and then it names no subject. */
  async #isName(title: string, annotate: Annotate): Promise<boolean> {
    const sentences = [{ text: title, section: '', paragraph: 0, links: [], bold: [] }];
    const { mentions } = at(await this.#readWindows(sentences, undefined, annotate), 0);
    return mentions.some(
      (mention) => isName(mention) && this.language.nameKey(mention.text) === this.language.nameKey(title),
    );
  }
}
