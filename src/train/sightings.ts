import type { Label, LabelledPage } from '../../schemas/groups.js';
import { labelScope } from '../core/scope.js';
import type { SentenceStates } from '../encode/states.js';
import { PageFeatures, type Pair } from '../extract/features.js';
import { scoreRoles } from '../encode/roles.js';
import { LEAST_READ, wantsQualifiers } from '../extract/sentence-groups.js';
import { at, groupBy } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import type { Model } from '../core/model/weights.js';
import type { Random } from '../core/random.js';
import { documentOf, type GivenEncoder, type GivenWindow, type PendingWindow } from './documents.js';
import { pairGroupsIn, scoreGroups, type PairGroup, type ScoredGroup } from './pair-groups.js';
import { isAnchor } from './sample.js';

/** Two things in one main sentence, as the frozen encoder sees them. */
export interface Sighting {
  page: LabelledPage;
  features: PageFeatures;
  pair: Pair;
  /** Those that have this sentence among their main ones. */
  labels: Label[];
  /** The pair scorer's, for each property of its scope that the round teaches, by row. */
  logits: Map<number, number>;
  /** Where the round starts afresh, the tuned pair scorer's for its labels' properties, by id. */
  readings: Map<string, number>;
  /** One for each two of their mentions, where the round trains the pair scorer. */
  vectors: Float32Array[];
  /** The encoder's logits for its labels' qualifiers, by `roleKey`. */
  roles: Map<string, number>;
  /** How many like it it stands for, having been drawn by lot. */
  weight: number;
}

/** A window is encoded if it has a label's main sentence, and otherwise by this chance. */
const OTHER_WINDOWS = 0.3;
/** The pair scorer learns from this share of the pairs with no label: of a subject that has some, and of any other. */
const DRAWN = { judged: 0.25, other: 0.02 };
/** But from about this many of a window's at least, or a short text would give it none. */
const LEAST_DRAWN = 24;

export const roleKey = (property: string, role: string, thing: number): string =>
  `${property} ${role} ${thing}`;

const pairKey = ({ subject, value }: Pick<Pair, 'subject' | 'value'>): string => `${subject} ${value}`;

/** The sightings of each two things on one page. */
export const byPair = (sightings: readonly Sighting[]): Sighting[][] => [
  ...groupBy(sightings, ({ page, pair }) => `${serialOf(page)} ${pairKey(pair)}`).values(),
];

/** What a page's labels and verdicts say, by pair. */
class Judgements {
  readonly #labels: Map<string, Label[]>;
  readonly #rejected: Set<string>;
  readonly #subjects: Set<number>;
  readonly #sentences: Set<number>;

  constructor(private readonly page: LabelledPage) {
    const { labels, rejected = [], things } = page;
    this.#labels = groupBy(labels, pairKey);
    this.#rejected = new Set(rejected.map(pairKey));
    this.#subjects = new Set([...labels, ...rejected].map(({ subject }) => subject));
    this.#sentences = new Set([
      ...labels.flatMap(({ mains }) => mains),
      ...rejected
        .flatMap(({ subject, value }) => at(things, value === page.subject ? subject : value).mentions)
        .map(({ sentence }) => sentence),
    ]);
  }

  labelsOf(pair: Pair): Label[] {
    return (this.#labels.get(pairKey(pair)) ?? []).filter(({ mains }) => mains.includes(pair.main));
  }

  isRejected(pair: Pair): boolean {
    return this.#rejected.has(pairKey(pair));
  }

  /** The other way round it has a label. These teach a new property its direction, where no title shows it. */
  isReversed({ subject, value, main }: Pair): boolean {
    return value !== this.page.subject && this.labelsOf({ subject: value, value: subject, main }).length > 0;
  }

  coverSubject(subject: number): boolean {
    return this.page.annotated !== undefined || this.#subjects.has(subject);
  }

  coverSentence(sentence: number): boolean {
    return this.page.annotated !== undefined || this.#sentences.has(sentence);
  }
}

/** Encodes the windows that teach something, and keeps of their pairs what training needs. */
export class Sighter {
  /** How many word pieces it has encoded. */
  pieces = 0;
  readonly #trainsScorer: boolean;
  readonly #qualified: Set<string>;

  /** `taught` has the rows of the properties that the round teaches. `tuned` is the model whose heads it replaces, if any. */
  constructor(
    private readonly model: Model,
    private readonly taught: readonly number[],
    private readonly given: GivenEncoder,
    private readonly random: Random,
    private readonly tuned?: Model,
  ) {
    const { properties } = model.spec;
    this.#trainsScorer = taught.some((row) => !at(properties, row).tuned);
    this.#qualified = new Set(properties.flatMap(({ id, roles }) => (roles.length ? [id] : [])));
  }

  async sight(page: LabelledPage): Promise<Sighting[]> {
    const [judgements, states] = [new Judgements(page), new Map<number, SentenceStates>()];
    const text = { sentences: page.sentences, things: page.things.map(({ mentions }) => mentions) };
    const readsStates = !this.model.spec.sizes.words;
    const features = new PageFeatures(text, readsStates ? states : undefined);
    const encode = async (pending: PendingWindow): Promise<GivenWindow | undefined> => {
      const window = await pending.encode();
      if (window) this.pieces += pending.pieces;
      for (const entry of window?.states ?? []) states.set(...entry);
      return window;
    };

    const [sightings, passedOver] = [[] as Sighting[], [] as PendingWindow[]];
    for (const pending of this.given.windowsOf(documentOf(page))) {
      const isRead =
        pending.sentences.some((one) => judgements.coverSentence(one)) || this.random.chance(OTHER_WINDOWS);
      if (!isRead) passedOver.push(pending);
      const window = isRead ? await encode(pending) : undefined;
      for (const seen of window ? await this.#inWindow(page, judgements, window) : [])
        sightings.push({ ...seen, page, features });
    }

    // When it is served, a group's supplementary sentences come from any window.
    const supplementary = new Set(
      sightings.flatMap((one) =>
        readsStates && this.#isSupplemented(one) ? features.relatedTo(one.pair) : [],
      ),
    );
    for (const pending of passedOver)
      if (pending.sentences.some((one) => supplementary.has(one))) await encode(pending);
    return sightings;
  }

  #isSupplemented({ labels, logits }: Sighting): boolean {
    return (
      labels.some(({ property }) => this.#qualified.has(property)) ||
      [...logits].some(([row, logit]) => wantsQualifiers(at(this.model.spec.properties, row), logit))
    );
  }

  async #inWindow(
    page: LabelledPage,
    judgements: Judgements,
    window: GivenWindow,
  ): Promise<Omit<Sighting, 'page' | 'features'>[]> {
    const isReversed = (pair: Pair): boolean => this.#trainsScorer && judgements.isReversed(pair);
    const all = pairGroupsIn(window).filter(({ pair }) => !at(page.sentences, pair.main).incomplete);
    const shareOf = (kind: keyof typeof DRAWN): number =>
      Math.min(1, Math.max(DRAWN[kind], LEAST_DRAWN / all.length));
    const isCovered = (pair: Pair): boolean => judgements.coverSubject(pair.subject) || isReversed(pair);
    const groups = all.filter(({ pair }) => isCovered(pair) || this.#draws(shareOf('other')));
    const sightings = [];
    for await (const group of scoreGroups(groups, window, this.model.weights.scorer, this.#trainsScorer)) {
      const { pair } = group;
      const [labels, logits] = [judgements.labelsOf(pair), this.#logitsOf(page, group)];
      const isTelling =
        labels.length > 0 ||
        judgements.isRejected(pair) ||
        isReversed(pair) ||
        [...logits.values()].some((logit) => logit > LEAST_READ);
      const share = !isCovered(pair) ? shareOf('other') : isTelling ? 1 : shareOf('judged');
      // The pairs of other subjects have been drawn already.
      if (!isTelling && isCovered(pair) && (isAnchor(page) || !this.#draws(share))) continue;
      const roles = await this.#rolesOf(labels, group, window);
      const readings = await this.#readingsOf(labels, group, window);
      sightings.push({ pair, labels, logits, readings, vectors: group.vectors(), roles, weight: 1 / share });
    }
    return sightings;
  }

  /** Only the pair scorer learns from pairs that tell nothing. */
  #draws(share: number): boolean {
    return this.#trainsScorer && this.random.chance(share);
  }

  #logitsOf(page: LabelledPage, group: ScoredGroup): Sighting['logits'] {
    const scope = labelScope(page, group.pair.subject);
    const rows = this.taught.filter((row) => at(this.model.spec.properties, row).taught.includes(scope));
    return new Map(rows.map((row) => [row, group.logit(row)]));
  }

  async #readingsOf(labels: Label[], group: PairGroup, window: GivenWindow): Promise<Sighting['readings']> {
    const readings: Sighting['readings'] = new Map();
    if (!this.tuned || !labels.length) return readings;
    const { spec, weights } = this.tuned;
    for await (const scored of scoreGroups([group], window, weights.scorer, false))
      for (const { property } of labels) {
        const row = spec.properties.findIndex(({ id, tuned }) => tuned && id === property);
        if (row >= 0) readings.set(property, scored.logit(row));
      }
    return readings;
  }

  async #rolesOf(labels: Label[], { mentions }: PairGroup, window: GivenWindow): Promise<Sighting['roles']> {
    const [subject, value] = at(mentions, 0);
    const scores = labels.flatMap(({ property }) =>
      this.#qualified.has(property) ? [{ subject, property, value, logit: 0 }] : [],
    );
    const pairs = scores.length ? await scoreRoles(scores, window, this.given.encoder.spec) : [];
    return new Map(
      pairs.flatMap(({ property, roles }) =>
        roles.map(({ role, mention, logit }) => [
          roleKey(property, role, at(window.mentions, mention).thing),
          logit,
        ]),
      ),
    );
  }
}
