import type { Sentence } from '../../schemas/prose.js';
import { TITLE, type Candidate, type Encoded, type Mention, type Parsed } from '../core/document.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { best } from '../core/odds.js';
import { bareTitle } from '../linking/linked-page.js';
import { at, groupBy, joined } from '../lists.js';
import { layOut, type Heading } from './input.js';
import { Tokenizer } from './tokenizer.js';
import { windowReader } from './window-reader.js';
import { windowsOf, type Window } from './windows.js';

interface Topic extends Heading {
  /** The mention that the heading stands for. */
  mention?: Mention;
}

type Layers = Pick<Encoded, 'mentions' | 'candidates'>;

function rootOf(mention: Mention): Mention {
  return mention.antecedent ? rootOf(mention.antecedent) : mention;
}

const isNamed = (mention: Mention): boolean => !['reference', 'time', 'quantity'].includes(mention.kind);

/** The thing that a window mentions most, and of equals the first. */
function topicOf({ mentions }: Layers): Topic | undefined {
  const clusters = [...groupBy(mentions, rootOf)].filter(([root]) => isNamed(root));
  const [mention] = best(clusters, ([, own]) => own.length) ?? [];
  return mention && { title: mention.text, isName: true, mention };
}

function opensUnresolved({ mentions }: Layers, { paragraphs }: Window): boolean {
  const first = paragraphs[0]?.[0]?.sentence;
  return mentions.some(
    ({ sentence, kind, antecedent }) => sentence === first && kind === 'reference' && !antecedent,
  );
}

/** Finds a page's mentions, what refers to what, and the candidates for its facts, a window at a time. */
export class PageEncoder {
  readonly tokenizer: Tokenizer;
  readonly #read: ReturnType<typeof windowReader>;

  constructor(
    readonly encoder: Encoder,
    readonly language: Language,
  ) {
    this.tokenizer = new Tokenizer(encoder.vocabulary);
    this.#read = windowReader(encoder);
  }

  async encode({ page, prose }: Parsed): Promise<Encoded> {
    const heading = await this.#headingOf({ page, prose });
    const read: Layers[] = [];
    for (const [number, window] of windowsOf(prose.sentences, this.tokenizer).entries()) {
      const under = (topic?: Topic): Promise<Layers> => this.#layers(window, number, topic, prose.sentences);
      const layers = await under(heading);
      // With no subject to refer to, an opening "She" needs the window before.
      const previous = !heading?.isName && opensUnresolved(layers, window) ? read.at(-1) : undefined;
      const topic = previous && topicOf(previous);
      read.push(topic ? await under(topic) : layers);
    }
    const mentions = [...new Set(joined(read.map((layers) => layers.mentions)))];
    return { page, prose, mentions, candidates: joined(read.map(({ candidates }) => candidates)) };
  }

  async #headingOf({ page, prose }: Parsed): Promise<Topic | undefined> {
    const text = bareTitle(page.title ?? '').trim();
    if (!text) return undefined;
    const isName = prose.format === 'wikitext' || prose.subject !== undefined || (await this.#isName(text));
    const mention: Mention = { sentence: TITLE, start: 0, end: text.length, text, kind: 'other', kinds: {} };
    return { title: text, isName, ...(isName && { mention }) };
  }

  /** A text's title may be a headline or a file's name, and then it names no subject. */
  async #isName(title: string): Promise<boolean> {
    const sentences = [{ text: title, section: '', paragraph: 0, links: [], bold: [] }];
    const { mentions } = await this.#layers(
      at(windowsOf(sentences, this.tokenizer), 0),
      0,
      undefined,
      sentences,
    );
    return mentions.some(
      (mention) => isNamed(mention) && this.language.nameKey(mention.text) === this.language.nameKey(title),
    );
  }

  async #layers(
    window: Window,
    number: number,
    topic: Topic | undefined,
    sentences: readonly Sentence[],
  ): Promise<Layers> {
    const { input, words, links } = layOut(window, topic, sentences, this);
    const reading = await this.#read(input);
    const mentions = reading.mentions.map(({ first, last, source, kind, kinds }): Mention => {
      if (source === 'title' && topic?.mention) return topic.mention;
      const [opening, closing] = [words.get(first)!, words.get(last)!];
      const { sentence, start } = opening;
      const { text } = at(sentences, sentence);
      // The encoder knows that "St. Ives" is one name, even where the sentence was split in it.
      const end = closing.sentence === sentence ? closing.end : text.length;
      const rest =
        closing.sentence === sentence ? '' : ` ${at(sentences, closing.sentence).text.slice(0, closing.end)}`;
      const link = source === 'link' ? links.get(first) : undefined;
      return { sentence, start, end, text: text.slice(start, end) + rest, kind, kinds, link };
    });
    reading.antecedents.forEach((antecedent, n) => {
      if (antecedent !== undefined) at(mentions, n).antecedent = at(mentions, antecedent);
    });
    const { properties, qualifiers } = this.encoder.spec;
    const candidates = reading.pairs.map(({ subject, property, value, logit, roles }): Candidate => ({
      window: number,
      subject: at(mentions, subject),
      property: at(properties, property).id,
      value: at(mentions, value),
      logit,
      roles: roles.map(({ role, mention, logit }) => ({
        role: at(qualifiers, role).id,
        mention: at(mentions, mention),
        logit,
      })),
    }));
    return { mentions, candidates };
  }
}
