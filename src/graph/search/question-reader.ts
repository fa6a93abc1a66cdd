import type { Kind } from '../../../schemas/encoder.js';
import {
  rowOf,
  type EncodedWindow,
  type Encoder,
  type MentionPair,
  type PieceSpan,
} from '../../core/encoder.js';
import { at, sum } from '../../core/lists.js';
import { Memo } from '../../core/memo.js';
import type { Model } from '../../core/model/weights.js';
import { best, logSumExp } from '../../core/odds.js';
import { SHAPE, Tokenizer } from '../../encode/tokenizer.js';

/** The part that a named entity has in a fact. */
export type Role = 'subject' | 'value';

/** By the name's role, a logit for each of the model's properties. */
export type Reading = Record<Role, number[]>;

/** A question, cut at a name. */
export interface Cloze {
  before: string;
  name: string;
  after: string;
}

const OTHER = { subject: 'value', value: 'subject' } as const;
const NAMED_KINDS: Kind[] = ['person', 'organization', 'place', 'work', 'event', 'product', 'other'];
/** Stand-ins, so that only the words around them tell how they are related. A real word would favour its own kind. */
const BLANK = { name: 'Runa Holm', answer: '[MASK]', time: '1987' };
/** A property that is likely whatever the words say loses this share of its lead. */
const PRIOR_SHARE = 0.2;
const MOST_PIECES = 100;

/** Tells which properties a question asks for, with the pair scorer that reads them in text. */
export class QuestionReader {
  readonly #tokenizer: Tokenizer;
  readonly #mask: { pieces: number[]; shape: number };
  readonly #rows: Map<string, number>;
  readonly #labels = new Memo<Promise<Reading>>();
  readonly #priors = new Memo<Promise<Reading>>();

  constructor(
    private readonly encoder: Encoder,
    private readonly model: Model,
  ) {
    this.#tokenizer = new Tokenizer(encoder.vocabulary);
    this.#mask = { pieces: [encoder.vocabulary.indexOf(BLANK.answer)], shape: SHAPE.other };
    this.#rows = new Map(model.spec.properties.map(({ id }, row) => [id, row]));
  }

  /** With no `kind`, the encoder says what the name is. */
  async read(cloze: Cloze, given?: Kind): Promise<Reading> {
    const { kind, ...asked } = await this.#score(cloze, given);
    const prior = await this.#priors.get(kind, () =>
      this.#score({ before: '', name: BLANK.name, after: '' }, kind),
    );
    const lead = (role: Role): number[] =>
      asked[role].map((logit, row) => logit - PRIOR_SHARE * at(prior[role], row));
    return { subject: lead('subject'), value: lead('value') };
  }

  /**
   * A property is taken for those that its label reads like, which is all that tells of a user's own relation. One that
   * the model has gets a mean of that and its own logit, which counts twice.
   */
  async logit(
    reading: Reading,
    role: Role,
    { property, label }: { property: string; label: string },
  ): Promise<number> {
    const like = await this.#labels.get(label, () =>
      this.read({ before: '', name: BLANK.name, after: ` ${label}` }, 'organization'),
    );
    const [own, asked] = [
      [...like.subject, ...like.value],
      [...reading[role], ...reading[OTHER[role]]],
    ];
    const total = logSumExp(own);
    const byLabel = sum(own.map((logit, n) => Math.exp(logit - total) * at(asked, n)));
    const row = this.#rows.get(property);
    return row === undefined ? byLabel : (byLabel + 2 * at(reading[role], row)) / 3;
  }

  /** The kinds that stand opposite `role` in a property's facts, if the model knows it. */
  answerKinds(property: string, role: Role): Kind[] | undefined {
    return this.model.spec.properties[this.#rows.get(property) ?? -1]?.[OTHER[role]];
  }

  /** Reads the question as a statement that ends in its answer, and scores the pair of the name and that answer. */
  async #score(cloze: Cloze, given?: Kind): Promise<Reading & { kind: Kind }> {
    const { kinds } = this.encoder.spec;
    const [named, dated] = [await this.#encode(cloze, BLANK.answer), await this.#encode(cloze, BLANK.time)];
    const kind = given ?? best(NAMED_KINDS, (one) => at(named.window.kinds.data, kinds.indexOf(one)))!;
    const logits = new Map<Kind, Record<Role, Float32Array>>();
    for (const [{ window, name, answer }, answers] of [
      [named, kinds.filter((one) => one !== 'time')],
      [dated, ['time']],
    ] as const) {
      const mentions = await window.mentions([
        { ...name, kind },
        ...answers.map((kind) => ({ ...answer, kind })),
      ]);
      const pairs = answers.flatMap((_, n): MentionPair[] => [
        [0, n + 1],
        [n + 1, 0],
      ]);
      const rows = await mentions.properties(pairs, this.model.weights.scorer);
      answers.forEach((one, n) =>
        logits.set(one, { subject: rowOf(rows, 2 * n), value: rowOf(rows, 2 * n + 1) }),
      );
    }
    const likeliest = (role: Role): number[] =>
      this.model.spec.properties.map((property, row) =>
        Math.max(...property[OTHER[role]].map((one) => at(logits.get(one)![role], row))),
      );
    return { kind, subject: likeliest('subject'), value: likeliest('value') };
  }

  async #encode(
    cloze: Cloze,
    blank: string,
  ): Promise<{ window: EncodedWindow; name: PieceSpan; answer: PieceSpan }> {
    const [pieces, shapes]: [number[], number[]] = [[this.#tokenizer.start], [SHAPE.other]];
    const append = (text: string): PieceSpan => {
      const first = pieces.length;
      const words = text === BLANK.answer ? [this.#mask] : this.#tokenizer.words(text);
      const added = words.flatMap(({ pieces, shape }) => pieces.map((piece) => ({ piece, shape })));
      for (const { piece, shape } of added.slice(0, MOST_PIECES)) {
        pieces.push(piece);
        shapes.push(shape);
      }
      return { first, last: pieces.length - 1 };
    };
    append(cloze.before);
    const name = append(cloze.name);
    append(`${cloze.after.replaceAll('?', '')} :`);
    const answer = append(blank);
    append('.');
    const window = await this.encoder.encode(
      [...pieces, this.#tokenizer.separator],
      [...shapes, SHAPE.other],
      [name],
    );
    return { window, name, answer };
  }
}
