import type { Label } from '../../schemas/groups.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Thing } from '../core/document.js';
import { isTaught, type Claim, type QualifierClaim } from '../decode/claims.js';
import type { Judged, Target } from '../decode/fit-calibration.js';
import { at } from '../core/lists.js';
import { thingsRead, type RereadPage } from './reread.js';
import { FAINT_NEGATIVE, type Targets } from './targets.js';

export type Ruling = Omit<Judged, 'logit'>;

type Triple = Pick<Label, 'subject' | 'property' | 'value'>;

/** A label, in the terms of its page's document. */
export interface LabelledFact extends Pick<Claim, 'subject' | 'property' | 'value'> {
  qualifiers: Pick<QualifierClaim, 'property' | 'thing'>[];
}

const keyOf = ({ subject, property, value }: Triple): string => [subject, property, value].join();

/** What a page's labels say of the claims in the properties, scopes and roles that `spec` was taught. */
export class LabelledFacts {
  readonly wanted: LabelledFact[];
  readonly #numbers: Map<Thing, number>;
  readonly #labels: Map<string, Label>;
  readonly #reviewed: Set<string>;
  readonly #signatures;

  constructor(
    private readonly read: RereadPage,
    spec: ModelSpec,
    private readonly targets: Targets,
  ) {
    const { page } = read;
    const things = thingsRead(read);
    this.#numbers = new Map(things.map((thing, number) => [thing, number]));
    this.#labels = new Map(page.labels.map((label) => [keyOf(label), label]));
    this.#reviewed = new Set(
      [...page.labels.filter(({ reviewed }) => reviewed), ...(page.rejected ?? [])].map(keyOf),
    );
    this.#signatures = new Map(spec.properties.map((signature) => [signature.id, signature]));
    this.wanted = page.labels.flatMap(({ property, ...label }) => {
      const fact = { subject: at(things, label.subject), property, value: at(things, label.value) };
      const qualifiers = label.qualifiers.map(({ role, thing }) => ({
        property: role,
        thing: at(things, thing),
      }));
      return this.covers(fact)
        ? [{ ...fact, qualifiers: qualifiers.filter((one) => this.covers(fact, one)) }]
        : [];
    });
  }

  covers(
    { subject, property }: Pick<Claim, 'subject' | 'property'>,
    qualifier?: Pick<QualifierClaim, 'property'>,
  ): boolean {
    const signature = this.#signatures.get(property);
    return (
      !!signature &&
      isTaught(signature, subject, this.read.document) &&
      (!qualifier || signature.roles.includes(qualifier.property))
    );
  }

  /** Whether the labels have it the other way round, and only so. Its own scope may be one that no round taught. */
  isBackwards({ subject, property, value }: Claim): boolean {
    const [a, b] = [this.#numbers.get(subject)!, this.#numbers.get(value)!];
    const has = (subject: number, value: number): boolean =>
      this.#labels.has(keyOf({ subject, property, value }));
    return (
      this.#signatures.get(property)?.inverse !== property &&
      has(b, a) &&
      !has(a, b) &&
      this.covers({ subject: value, property })
    );
  }

  /** Nothing where the labels are silent. A qualifier is judged only in a labelled fact. */
  judge(claim: Claim, qualifier?: QualifierClaim): Ruling | undefined {
    if (!this.covers(claim, qualifier)) return undefined;
    const { page } = this.read;
    const triple = {
      subject: this.#numbers.get(claim.subject)!,
      property: claim.property,
      value: this.#numbers.get(claim.value)!,
    };
    const isAnnotated = page.annotated?.includes(claim.property) ?? false;
    const ruling = ({ target, weight }: Target, isExact: boolean): Ruling | undefined =>
      weight > (isExact ? 0 : FAINT_NEGATIVE.weight)
        ? { target, weight: isExact ? 1 : weight, isExact }
        : undefined;
    if (!qualifier) {
      const target = this.targets.relation(page, triple, this.#signatures.get(claim.property)!);
      return ruling(target, isAnnotated || this.#reviewed.has(keyOf(triple)));
    }
    const label = this.#labels.get(keyOf(triple));
    return (
      label &&
      ruling(
        this.targets.role(page, label, qualifier.property, this.#numbers.get(qualifier.thing)!),
        isAnnotated,
      )
    );
  }
}
