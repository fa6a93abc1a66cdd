import type { Entity } from '../../schemas/entity.js';
import { valueKey } from '../facts/identity.js';
import { at } from '../lists.js';
import type { LinkedSentence, Mention, NamedEntity, Topic } from './linked-page.js';
import { parseSentence, type ParsedSentence, type Phrase } from './phrases.js';
import { isPersonal, itemProfile, textProfiles, type Profile } from './profiles.js';
import { resolvePronouns, type Resolution, type Standing } from './pronouns.js';
import { tokensOf } from './tokens.js';

export const MAX_TOPICS = 50;

const inOrder = (mentions: Mention[]): Mention[] => mentions.sort((a, b) => a.start - b.start);

/** A plain text whose names are linked, and the readings of its pronouns. */
export class Discourse {
  readonly #parsed: ParsedSentence[];
  readonly #cues: Map<string, Profile>;
  readonly #items = new Map<string, Profile>();
  #informed: Resolution | undefined;

  constructor(
    private readonly named: readonly LinkedSentence[],
    entities: ReadonlyMap<string, Entity>,
  ) {
    const tokens = named.map(tokensOf);
    this.#parsed = tokens.map(parseSentence);
    this.#cues = textProfiles(tokens);
    for (const [id, item] of entities) {
      const profile = itemProfile(item, this.#cues.get(id));
      if (profile) this.#items.set(id, profile);
    }
  }

  /** The sentences with their pronouns among their mentions. A stated subject's statements play no part. */
  sentences(subject?: NamedEntity, standing?: Standing): LinkedSentence[] {
    const resolution = this.#resolve(subject?.id, standing);
    return this.named.map((sentence, i) => {
      const anaphors = at(this.#parsed, i).phrases.flatMap((phrase) => {
        const [value, other] = (!phrase.entity && resolution.get(phrase)) || [];
        return value && !other ? [{ start: phrase.start, end: phrase.end, value }] : [];
      });
      return { ...sentence, mentions: inOrder([...sentence.mentions, ...anaphors]) };
    });
  }

  /** What the text speaks of, in its order, but with what `title` names first. No statement decides what is one. */
  topics(title: string | undefined): Topic[] {
    const resolution = resolvePronouns(this.#parsed, (id) => this.#cues.get(id));
    const scores = new Map<string, { subject: NamedEntity; score: number; titled: boolean }>();
    this.#parsed.forEach(({ phrases }, i) => {
      const beforePronoun = [...phrases, ...(this.#parsed[i + 1]?.phrases ?? [])].some(
        ({ anaphor }) => anaphor,
      );
      for (const phrase of phrases) {
        for (const subject of resolution.get(phrase) ?? []) {
          const cues = this.#cues.get(subject.id) ?? {};
          // Another's statements may yet show that a pronoun means this name, and a clause may describe it.
          const mayBeMeant =
            isPersonal(cues) || cues.kind === 'organisation' || (beforePronoun && !cues.kind);
          if (phrase.role !== 'subject' && !mayBeMeant) continue;
          const entry = scores.get(subject.id) ?? { subject, score: 0, titled: false };
          entry.score += Number(phrase.role === 'subject');
          entry.titled ||= [subject.label, at(this.named, i).text.slice(phrase.start, phrase.end)].includes(
            title ?? '',
          );
          scores.set(subject.id, entry);
        }
      }
    });
    const ranked = [...scores.values()].sort(
      (a, b) => Number(b.titled) - Number(a.titled) || b.score - a.score,
    );
    const chosen = new Set(ranked.slice(0, MAX_TOPICS));
    return [...scores.values()]
      .filter((entry) => chosen.has(entry))
      .sort((a, b) => Number(b.titled) - Number(a.titled) || Math.sign(b.score) - Math.sign(a.score))
      .map(({ subject }) => this.#topic(subject));
  }

  #topic(subject: NamedEntity): Topic {
    const informed = this.#saidOf(subject, this.#resolve());
    const blind = this.#items.has(subject.id) ? this.#saidOf(subject, this.#resolve(subject.id)) : informed;
    const keysIn = (sentence?: LinkedSentence): Set<string> =>
      new Set(sentence?.mentions.map(({ value }) => valueKey(value)));
    const misread = [...blind].map(([number, sentence]) => {
      const sound = keysIn(informed.get(number));
      return [...keysIn(sentence)].filter((key) => !sound.has(key));
    });
    return { subject, sentences: [...blind.values()], misread };
  }

  /** The sentences that have a clause about `subject`, by number, with only what is said of it as mentions. */
  #saidOf(subject: NamedEntity, resolution: Resolution): Map<number, LinkedSentence> {
    const means = (phrase: Phrase): boolean =>
      resolution.get(phrase)?.some(({ id }) => id === subject.id) ?? false;
    const sentences = new Map<number, LinkedSentence>();
    this.#parsed.forEach(({ phrases, subjectsOf }, i) => {
      if (!phrases.some(means)) return;
      const own = phrases.filter(means);
      const sentence = at(this.named, i);
      const said = sentence.mentions.filter(
        (mention) =>
          subjectsOf.get(mention)?.some(means) &&
          (mention.value.type !== 'entity' || mention.value.id !== subject.id),
      );
      if (!said.length && !own.some(({ role }) => role === 'subject')) return;
      const mentions = inOrder([...said, ...own.map(({ start, end }) => ({ start, end, value: subject }))]);
      sentences.set(i, { ...sentence, mentions });
    });
    return sentences;
  }

  #resolve(withheld?: string, standing?: Standing): Resolution {
    const profileOf = (id: string): Profile | undefined =>
      (id === withheld ? undefined : this.#items.get(id)) ?? this.#cues.get(id);
    if (withheld) return resolvePronouns(this.#parsed, profileOf, standing);
    return (this.#informed ??= resolvePronouns(this.#parsed, profileOf));
  }
}
