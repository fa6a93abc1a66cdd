import { once } from 'es-toolkit/function/once';
import type { LabelledPage } from '../../schemas/groups.js';
import { TITLE, type Document, type Mention, type Thing } from '../core/document.js';
import type { Encoder, PieceSpan } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { layOut, piecesCovering, type LaidOut } from '../encode/input.js';
import { sentenceStates, type SentenceStates } from '../encode/states.js';
import { Tokenizer } from '../encode/tokenizer.js';
import { sizeOf, windowsOf } from '../encode/windows.js';
import type { WindowMentions } from '../encode/pairs.js';
import type { QualifiedPair } from '../encode/roles.js';
import { piecesKey, type PageWindows, type Windows } from '../encode/window-reader.js';
import { INSTANCE_OF } from '../core/classes.js';
import { at, groupBy } from '../core/lists.js';

/** A labelled page as a document with no candidate yet. Its clusters are the page's things, in their order. */
export function documentOf({ title, subject, sentences, things }: LabelledPage): Document {
  const made = things.map(({ value, types, mentions }): Thing => {
    const statements = types.map((id) => ({
      property: INSTANCE_OF,
      value: { type: 'entity', id } as const,
      qualifiers: [],
    }));
    return {
      value,
      item: value.type === 'entity' && types.length ? { id: value.id, aliases: [], statements } : undefined,
      mentions: mentions.map((mention) => ({
        ...mention,
        text: (sentences[mention.sentence]?.text ?? title ?? '').slice(mention.start, mention.end),
        kinds: { [mention.kind]: 1 },
      })),
    };
  });
  return {
    page: { source: '', pageId: '', title },
    prose: {
      v: 1,
      format: subject === undefined ? 'text' : 'wikitext',
      sentences: sentences.map((sentence) => ({ ...sentence, links: [], bold: [] })),
    },
    mentions: made.flatMap(({ mentions }) => mentions),
    clusters: made.map(({ mentions }) => mentions),
    candidates: [],
    things: new Map(made.flatMap((thing) => thing.mentions.map((mention) => [mention, thing]))),
  };
}

/** A window whose mentions were given, and not found. */
export interface GivenWindow extends WindowMentions {
  mentions: (PieceSpan & Pick<Mention, 'kind'> & { mention: Mention; thing: number })[];
  states: [number, SentenceStates][];
}

/** A window's pairs. Their numbers are places among its mentions. */
export interface ScoredWindow extends Pick<GivenWindow, 'states'> {
  mentions: Mention[];
  pairs: QualifiedPair[];
}

export interface PendingWindow {
  sentences: number[];
  pieces: number;
  /** Gives nothing where it has no mention. */
  encode: () => Promise<GivenWindow | undefined>;
  /** Gives nothing unless it is among these. */
  recall: (known: Windows) => ScoredWindow | undefined;
}

function piecesOf(mention: Mention, { input, sentences }: LaidOut): PieceSpan | undefined {
  if (mention.sentence === TITLE) return input.title;
  return piecesCovering(sentences.get(mention.sentence) ?? [], mention);
}

/** Pairs of the `found` mentions, as pairs of the `given`. A found one that stood for no thing was not given. */
function amongGiven(
  pairs: readonly QualifiedPair[],
  found: readonly PieceSpan[],
  given: readonly PieceSpan[],
): QualifiedPair[] {
  const places = found.map(({ first, last }) =>
    given.findIndex((one) => one.first === first && one.last === last),
  );
  return pairs
    .map(({ subject, value, roles, ...pair }) => ({
      ...pair,
      subject: at(places, subject),
      value: at(places, value),
      roles: roles
        .map((role) => ({ ...role, mention: at(places, role.mention) }))
        .filter(({ mention }) => mention >= 0),
    }))
    .filter(({ subject, value }) => subject >= 0 && value >= 0);
}

/** Encodes documents again, with the mentions and clusters that they have. */
export class GivenEncoder {
  readonly tokenizer: Tokenizer;

  constructor(
    readonly encoder: Encoder,
    readonly language: Language,
    readonly cachedWindows: (page: LabelledPage) => PageWindows | undefined = () => undefined,
  ) {
    this.tokenizer = new Tokenizer(encoder.vocabulary);
  }

  windowsOf(document: Document): PendingWindow[] {
    const { page, prose, clusters } = document;
    const owned = groupBy(
      clusters.flatMap((own, thing) => own.map((mention) => ({ mention, thing }))),
      ({ mention }) => mention.sentence,
    );
    const heading = page.title ? { title: page.title, isName: owned.has(TITLE) } : undefined;
    const mentionsIn = (laidOut: LaidOut): GivenWindow['mentions'] =>
      [TITLE, ...laidOut.sentences.keys()]
        .flatMap((sentence) => owned.get(sentence) ?? [])
        .flatMap((own) => {
          const span = piecesOf(own.mention, laidOut);
          return span ? [{ ...span, ...own, kind: own.mention.kind }] : [];
        })
        .sort((a, b) => a.first - b.first || b.last - a.last);
    const statesOf = (laidOut: LaidOut, states: Int8Array): GivenWindow['states'] =>
      sentenceStates(laidOut, { key: piecesKey(laidOut.input), states }, (n) => at(prose.sentences, n).text);

    const encode = async (laidOut: LaidOut): Promise<GivenWindow | undefined> => {
      const mentions = mentionsIn(laidOut);
      if (!mentions.length) return undefined;
      const { pieces, shapes } = laidOut.input;
      const encoded = await this.encoder.encode(pieces, shapes, mentions.slice(0, 1));
      return {
        mentions,
        clusters: [...groupBy(mentions.keys(), (n) => at(mentions, n).thing).values()],
        encoded: await encoded.mentions(mentions),
        states: statesOf(laidOut, encoded.states),
      };
    };
    const recall = (laidOut: LaidOut, known: Windows): ScoredWindow | undefined => {
      const read = known.get(piecesKey(laidOut.input));
      if (!read) return undefined;
      const given = mentionsIn(laidOut);
      return {
        mentions: given.map(({ mention }) => mention),
        pairs: amongGiven(read.pairs, read.mentions, given),
        states: statesOf(laidOut, read.states),
      };
    };
    return windowsOf(prose.sentences, this.tokenizer).map((window) => {
      const words = window.paragraphs.flat();
      const laidOut = once(() => layOut(window, heading, prose.sentences, this));
      return {
        sentences: [...new Set(words.map(({ sentence }) => sentence))],
        pieces: sizeOf(words),
        encode: () => encode(laidOut()),
        recall: (known) => recall(laidOut(), known),
      };
    });
  }
}
