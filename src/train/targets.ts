import type { Label, LabelledPage } from '../../schemas/groups.js';
import type { Signature } from '../../schemas/model.js';
import { isLocal, valueKey } from '../core/identity.js';
import { at, groupBy } from '../core/lists.js';
import { byIdentity } from '../core/memo.js';
import { labelScope } from '../core/scope.js';
import type { Target } from '../decode/fit-calibration.js';

export const UNLABELLED: Target = { target: 0, weight: 0 };
const POSITIVE: Target = { target: 1, weight: 1 };
const NEGATIVE: Target = { target: 0, weight: 1 };
/** A person read the sentence, and has to outweigh the others in its wording, which are held where they were. */
const VERDICT_WEIGHT = 4;
const ACCEPTED: Target = { target: 1, weight: VERDICT_WEIGHT };
const REJECTED: Target = { target: 0, weight: VERDICT_WEIGHT };
/** The knowledge base may merely lack this value, since the property or role takes many, or is often left out. */
export const WEAK_NEGATIVE: Target = { target: 0, weight: 0.5 };

/** A text that states one of the knowledge base's facts seldom states many more of a new property. It is all that tells such a property from none. */
const PASSED_OVER: Target = { target: 0, weight: 0.25 };

/** Most likely false, but the knowledge base or the annotator has said nothing of the property there. */
export const FAINT_NEGATIVE: Target = { target: 0, weight: 0.1 };

/** How many cases it takes to believe that something never happens. */
export const MIN_WITNESSES = 20;

/** Which properties the members of each class have been seen with. */
class Attestation {
  readonly #classes = new Map<string, { members: Set<string>; properties: Map<string, number> }>();

  /** `chance` is the share of a class that may show a property by mere coincidence. */
  constructor(private readonly chance = 0) {}

  add(member: string, classes: readonly string[], properties: readonly string[]): void {
    for (const id of classes) {
      const seen = this.#classes.get(id) ?? { members: new Set(), properties: new Map<string, number>() };
      this.#classes.set(id, seen);
      seen.members.add(member);
      for (const property of properties)
        seen.properties.set(property, (seen.properties.get(property) ?? 0) + 1);
    }
  }

  rulesOut(classes: readonly string[], property: string): boolean {
    const seen = classes.flatMap((id) => this.#classes.get(id) ?? []);
    return (
      seen.some(({ members }) => members.size >= MIN_WITNESSES) &&
      seen.every(({ members, properties }) => (properties.get(property) ?? 0) <= this.chance * members.size)
    );
  }
}

type Ends = Pick<Label, 'subject' | 'value'>;

const keyOf = ({ subject, value }: Ends): string => `${subject} ${value}`;
const labelsOn = byIdentity((page: LabelledPage) => groupBy(page.labels, keyOf));
const unstatedOn = byIdentity((page: LabelledPage) => groupBy(page.unstated ?? [], keyOf));
const annotatedOn = byIdentity((page: LabelledPage) => new Set(page.annotated));

/** The properties that the knowledge base holds between two of a page's things. */
const heldBy = (page: LabelledPage, pair: Ends): string[] =>
  (labelsOn(page).get(keyOf(pair)) ?? []).map(({ property }) => property);

/** No statement can confirm a name that has no item, so labels would teach that all such names are wrong. */
function isUnlinked(page: LabelledPage, thing: number): boolean {
  const { value } = at(page.things, thing);
  return !page.annotated && value.type === 'entity' && isLocal(value.id);
}

/**
 * Absence is not a negative. A pair is negative for a property only where the subject has other values for it, where it holds the other way round, or
 * where the types make it impossible: no subject of that class has the property, no value of that class takes it,
 * or the pair holds another property that is all but never seen together with it. A new property of plain
 * text is the exception.
 */
export class Targets {
  readonly #subjects = new Attestation();
  readonly #values = new Attestation();
  readonly #pairs = new Attestation(0.02);
  /** The properties, and their roles, that the knowledge base has for any subject. */
  readonly #stated = new Set<string>();
  /** How many labels and rejections each property has in each scope. */
  readonly #cases = new Map<string, number>();

  constructor(pages: readonly LabelledPage[]) {
    for (const page of pages.filter(({ annotated }) => !annotated)) {
      for (const { subject, property } of [...page.labels, ...(page.rejected ?? [])]) {
        const key = `${property} ${labelScope(page, subject)}`;
        this.#cases.set(key, (this.#cases.get(key) ?? 0) + 1);
      }
      for (const { property, statedRoles } of page.labels.filter(({ reviewed }) => !reviewed))
        for (const role of statedRoles) this.#stated.add(`${property} ${role}`);
      const byValue = groupBy(page.labels, ({ value }) => value);
      page.things.forEach(({ value, types, stated }, thing) => {
        for (const property of Object.keys(stated ?? {})) this.#stated.add(property);
        if (stated) this.#subjects.add(valueKey(value), types, Object.keys(stated));
        this.#values.add(
          valueKey(value),
          types,
          (byValue.get(thing) ?? []).map(({ property }) => property),
        );
      });
      for (const [label] of labelsOn(page).values()) {
        const held = heldBy(page, label!);
        const ends = [label!.subject, label!.value].map((thing) => valueKey(at(page.things, thing).value));
        this.#pairs.add(ends.join(), held, held);
      }
    }
  }

  relation(page: LabelledPage, pair: Ends, { id, singleValued, tuned, inverse }: Signature): Target {
    const label = labelsOn(page)
      .get(keyOf(pair))
      ?.find(({ property }) => property === id);
    if (label) return label.reviewed ? ACCEPTED : POSITIVE;
    if (
      unstatedOn(page)
        .get(keyOf(pair))
        ?.some(({ property }) => property === id)
    )
      return UNLABELLED;
    if (page.rejected?.some((one) => one.property === id && keyOf(one) === keyOf(pair))) return REJECTED;
    if (page.annotated) return annotatedOn(page).has(id) ? NEGATIVE : UNLABELLED;
    if (inverse !== id && heldBy(page, { subject: pair.value, value: pair.subject }).includes(id))
      return WEAK_NEGATIVE;
    const [subject, value] = [at(page.things, pair.subject), at(page.things, pair.value)];
    const isTelling = !tuned && page.subject === undefined && page.labels.length > 0 && this.#stated.has(id);
    const silent = isTelling ? PASSED_OVER : UNLABELLED;
    if (!subject.stated || (tuned && isUnlinked(page, pair.value))) return silent;
    if (subject.stated[id]) return singleValued ? NEGATIVE : WEAK_NEGATIVE;
    // One stream's habits say less of what is impossible than the encoder knows.
    if (tuned || !this.#stated.has(id)) return UNLABELLED;
    const impossible =
      this.#subjects.rulesOut(subject.types, id) ||
      this.#values.rulesOut(value.types, id) ||
      this.#pairs.rulesOut(heldBy(page, pair), id);
    return impossible ? WEAK_NEGATIVE : silent;
  }

  /**
   * How far a target may move a logit. What is learned from a few verdicts spreads over their whole property, which one
   * rejection should make a little less likely and not wipe out. So it grows with the property's cases.
   */
  reach(page: LabelledPage, subject: number, property: string, target: Target): number {
    const cases = this.#cases.get(`${property} ${labelScope(page, subject)}`) ?? 0;
    return (target === ACCEPTED || target === REJECTED) && cases < MIN_WITNESSES ? 1 + cases : Infinity;
  }

  /** Whether a thing, wherever the page mentions it, has a role in a labelled fact. */
  role(
    page: LabelledPage,
    { property, qualifiers, statedRoles, rejectedQualifiers = [] }: Label,
    role: string,
    thing: number,
  ): Target {
    const own = qualifiers.filter((one) => one.thing === thing);
    if (own.some((one) => one.role === role)) return POSITIVE;
    if (rejectedQualifiers.some((one) => one.role === role && one.thing === thing))
      return rejectedQualifiers.length > 1 ? NEGATIVE : REJECTED;
    if (isUnlinked(page, thing)) return UNLABELLED;
    if (own.length || statedRoles.includes(role)) return NEGATIVE;
    return page.annotated || this.#stated.has(`${property} ${role}`) ? FAINT_NEGATIVE : UNLABELLED;
  }

  /** The same, for one of its mentions in a group. A year that the main sentence gives mostly recurs elsewhere by chance. */
  roleAt(
    page: LabelledPage,
    label: Label,
    role: string,
    { thing, sentence, main }: Record<'thing' | 'sentence' | 'main', number>,
  ): Target {
    const judged = this.role(page, label, role, thing);
    const isInMain = (one: Label['qualifiers'][number]): boolean =>
      one.role === role && at(page.things, one.thing).mentions.some((mention) => mention.sentence === main);
    return judged.target && sentence !== main && label.qualifiers.some(isInMain) ? UNLABELLED : judged;
  }
}
