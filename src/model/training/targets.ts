import type { Label, LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec, Signature } from '../../../schemas/model.js';
import { at, groupBy } from '../../lists.js';

/** What training asks of one output. A weight of zero leaves it unlabelled. */
export interface Target {
  target: 0 | 1;
  weight: number;
}

export const UNLABELLED: Target = { target: 0, weight: 0 };
const POSITIVE: Target = { target: 1, weight: 1 };
const NEGATIVE: Target = { target: 0, weight: 1 };
/** The knowledge base may merely lack this value, since the property or role takes many, or is often left out. */
const WEAK_NEGATIVE: Target = { target: 0, weight: 0.5 };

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

/**
 * Absence is not a negative. A pair is negative for a property only where the subject has other values for it, or
 * where the types make it impossible: no subject of that class has the property, no value of that class takes it,
 * or the pair holds another property that is all but never seen together with it.
 */
export class Targets {
  readonly #subjects = new Attestation();
  readonly #values = new Attestation();
  readonly #pairs = new Attestation(0.02);
  /** The properties, and their roles, that the knowledge base has for any page. The others are known only from annotated text. */
  readonly #stated = new Set<string>();
  readonly #annotated = new Map<LabelledPage, Set<string>>();
  readonly #held = new Map<LabelledPage, Map<number, string[]>>();

  constructor(
    private readonly spec: ModelSpec,
    pages: readonly LabelledPage[],
  ) {
    for (const page of pages.filter(({ annotated }) => !annotated)) {
      for (const property of Object.keys(page.stated)) this.#stated.add(property);
      for (const { property, statedRoles } of page.labels)
        for (const role of statedRoles) this.#stated.add(`${property} ${role}`);
      this.#subjects.add(page.subject, page.subjectTypes, Object.keys(page.stated));
      page.referents.forEach(({ name, types }, referent) => {
        const held = this.held(page, referent);
        this.#values.add(name, types, held);
        if (held.length) this.#pairs.add(`${page.subject} ${referent}`, held, held);
      });
    }
  }

  /** The properties that the knowledge base holds between a page's subject and one of its referents. */
  held(page: LabelledPage, referent: number): string[] {
    let byReferent = this.#held.get(page);
    if (!byReferent) {
      const labels = groupBy(page.labels, ({ candidate }) => at(page.candidates, candidate).referent);
      byReferent = new Map(
        [...labels].map(([key, same]) => [key, [...new Set(same.map(({ property }) => property))]]),
      );
      this.#held.set(page, byReferent);
    }
    return byReferent.get(referent) ?? [];
  }

  relation(page: LabelledPage, referent: number, { id, valueType, singleValued }: Signature): Target {
    const { value, types } = at(page.referents, referent);
    // The reader never asks for a property of another datatype, so nothing need be learned there.
    if (value.type !== valueType) return UNLABELLED;
    const held = this.held(page, referent);
    if (held.includes(id)) return POSITIVE;
    if (page.rejected?.some((one) => one.referent === referent && one.property === id)) return NEGATIVE;
    if (page.annotated) return this.#annotatedOn(page).has(id) ? NEGATIVE : FAINT_NEGATIVE;
    if (page.stated[id]) return singleValued ? NEGATIVE : WEAK_NEGATIVE;
    if (!this.#stated.has(id)) return FAINT_NEGATIVE;
    const impossible =
      this.#subjects.rulesOut(page.subjectTypes, id) ||
      this.#values.rulesOut(types, id) ||
      this.#pairs.rulesOut(held, id);
    return impossible ? WEAK_NEGATIVE : UNLABELLED;
  }

  #annotatedOn(page: LabelledPage): Set<string> {
    if (!this.#annotated.has(page)) this.#annotated.set(page, new Set(page.annotated));
    return this.#annotated.get(page)!;
  }

  /** Whether a referent, wherever the page mentions it, has a role in a labelled fact. */
  filler(page: LabelledPage, label: Label, role: string, referent: number): Target {
    if (label.fillers.some((filler) => filler.role === role && filler.referent === referent)) return POSITIVE;
    return this.#lacking(page, label, role);
  }

  #lacking({ annotated }: LabelledPage, { property, statedRoles }: Label, role: string): Target {
    if (statedRoles.includes(role)) return NEGATIVE;
    return annotated || this.#stated.has(`${property} ${role}`) ? WEAK_NEGATIVE : UNLABELLED;
  }

  /** A target for each of the model's roles, for one mention in a labelled group. */
  roles(page: LabelledPage, label: Label, sentence: number, referent: number): Target[] {
    const { main } = at(page.candidates, label.candidate);
    const signature = this.spec.properties.find(({ id }) => id === label.property);
    const here = label.roles.filter((role) => role.sentence === sentence && role.referent === referent);
    return this.spec.roles.map((id) => {
      const { valueType } = signature?.roles.find((role) => role.id === id) ?? {};
      if (valueType !== at(page.referents, referent).value.type) return UNLABELLED;
      if (!here.some(({ role }) => role === id))
        return here.length ? NEGATIVE : this.#lacking(page, label, id);
      // A year that the main sentence already gives mostly recurs elsewhere by chance.
      const repeated =
        sentence !== main && label.roles.some((other) => other.sentence === main && other.role === id);
      return repeated ? UNLABELLED : POSITIVE;
    });
  }
}
