import type { ModelSpec } from '../../schemas/model.js';
import { mainSentence, type Candidate, type Mention, type RoleScore } from '../core/document.js';
import { best } from '../core/odds.js';
import { at } from '../core/lists.js';
import type { View } from './features.js';
import type { Answer } from './read-groups.js';
import { UNREAD_ROLE } from '../encode/roles.js';
import type { AskedProperty, SentenceGroup, ThingNumbers } from './sentence-groups.js';

type Slots = Answer['properties'][number]['mentions'];

const placeOf = (thing: number, sentence: number, start: number): string => `${thing} ${sentence} ${start}`;

/** Gathers what the extractor's answers change of a page's candidates. */
export class Corrections {
  readonly #scores = new Map<Candidate, Pick<Candidate, 'logit' | 'extracted'>>();
  /** The encoder's roles that the extractor has judged anew, and what it made of them and of others. */
  readonly #replaced = new Set<RoleScore>();
  readonly #roles = new Map<Candidate, RoleScore[]>();
  readonly #mentions: Map<string, Mention>;
  readonly #columns: Map<string, number>;

  constructor(
    private readonly thingOf: ThingNumbers,
    { roles }: ModelSpec,
  ) {
    this.#mentions = new Map(
      [...thingOf].map(([one, thing]) => [placeOf(thing, one.sentence, one.start), one]),
    );
    this.#columns = new Map(roles.map(({ id }, column) => [id, column]));
  }

  add({ views, properties }: SentenceGroup, answer: Answer): void {
    const sentences = answer.selected.map((view) => at(views, view).sentence);
    properties.forEach((asked, i) => {
      const { correction, mentions } = at(answer.properties, i);
      const correct = (candidate: Candidate, read: number[]): void =>
        void this.#scores.set(candidate, {
          logit: candidate.logit + correction,
          extracted: { correction, sentences: read },
        });
      for (const candidate of asked.candidates) correct(candidate, sentences);
      for (const candidate of asked.followers) correct(candidate, [mainSentence(candidate)]);
      this.#addRoles(asked, views, mentions);
    });
  }

  /** The candidate itself, if nothing of it has changed. */
  applyTo(candidate: Candidate): Candidate {
    const kept = candidate.roles.filter((role) => !this.#replaced.has(role));
    if (!this.#scores.has(candidate) && kept.length === candidate.roles.length) return candidate;
    return {
      ...candidate,
      ...this.#scores.get(candidate),
      roles: [...kept, ...(this.#roles.get(candidate) ?? [])],
    };
  }

  #addRoles({ signature, candidates, inWindow }: AskedProperty, views: readonly View[], slots: Slots): void {
    const given = inWindow.flatMap(({ roles }) => roles);
    const roles = slots.flatMap(({ view, token, corrections }) => {
      const { sentence, tokens } = at(views, view);
      const thing = at(tokens.referents, token);
      const mention = this.#mentions.get(placeOf(thing, sentence, at(tokens.spans ?? [], token).start))!;
      return signature.roles.map((role) => {
        const own = given.filter((one) => one.role === role && this.thingOf.get(one.mention) === thing);
        for (const one of own) this.#replaced.add(one);
        const base = best(own, ({ logit }) => logit)?.logit ?? UNREAD_ROLE;
        return { role, mention, logit: base + at(corrections, this.#columns.get(role)!) };
      });
    });
    this.#roles.set(
      best(candidates, ({ logit }) => logit)!,
      roles.filter(({ logit }) => logit > UNREAD_ROLE),
    );
  }
}
