import { Kind } from '../../../schemas/encoder.js';
import type { ModelSpec } from '../../../schemas/model.js';
import type { Value } from '../../../schemas/value.js';
import { UsageError } from '../../core/ports/errors.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { isWikidataProperty, isWritten, lookUpProperties, relationIdOf } from '../../core/relations.js';
import { asDeclared, ownLabelOf } from '../../decode/own-relations.js';
import { areWords, quoted } from './locate.js';

/** A property or a qualifier, under the id that facts have. */
export interface Term {
  id: string;
  label: string;
  subject?: readonly Kind[];
  value: readonly Kind[];
  singleValued?: boolean;
  isString?: boolean;
}

interface Used {
  property: string;
  propertyLabel: string;
  value: Value;
}

/** A name that nothing says more of is of the kind that comes first. */
const ANY: Kind[] = ['other', ...Kind.options];

/** The properties and qualifiers that a reviewer may name: the model's, and the knowledge base's. */
export class Vocabulary {
  readonly #properties: Term[];
  readonly #roles: Term[];

  constructor(
    learned: ModelSpec,
    private readonly kb: KnowledgeBase,
  ) {
    const { properties, roles } = asDeclared(learned, kb);
    const unlearned = [...(kb.own?.byProperty.values() ?? [])]
      .filter(({ property }) => !properties.some(({ id }) => id === property))
      .map(({ property: id, subject, value, single }) => ({
        ...{ id, label: id, singleValued: single },
        ...{ subject: subject && [subject], value: value ? [value] : ANY },
      }));
    this.#roles = roles;
    this.#properties = [...properties, ...unlearned]
      .filter(({ id }) => isWritten(kb, id))
      .map((one) => ({ ...one, id: relationIdOf(kb, one.id), label: ownLabelOf(kb, one.id) ?? one.label }));
  }

  get labels(): Record<'properties' | 'qualifiers', string[]> {
    const labelsOf = (terms: Term[]): string[] => terms.map(({ label }) => label).sort();
    return { properties: labelsOf(this.#properties), qualifiers: labelsOf(this.#roles) };
  }

  property(name: string): Promise<Term> {
    return this.#named(this.#properties, name, 'property');
  }

  role(name: string): Promise<Term> {
    return this.#named(this.#roles, name, 'qualifier');
  }

  propertyOf(fact: Used): Term {
    return termOf(this.#properties, fact);
  }

  roleOf(qualifier: Used): Term {
    return { ...termOf(this.#roles, qualifier), isString: qualifier.value.type === 'string' };
  }

  /** The knowledge base's label outranks the model's, as in the facts that the model finds. */
  async #named(terms: readonly Term[], name: string, what: string): Promise<Term> {
    const term =
      terms.find(({ id }) => id === relationIdOf(this.kb, name)) ??
      terms.find(({ id, label }) => areWords(name, id) || areWords(name, label));
    const id = term?.id ?? name.toUpperCase();
    const isOwn = this.kb.own?.byProperty.get(id)?.label !== undefined;
    const known =
      isWikidataProperty(id) && !isOwn ? (await lookUpProperties(this.kb, [id])).get(id) : undefined;
    if (term ?? known) return { id, value: ANY, ...term, label: known?.label ?? term?.label ?? id };
    const alike = terms.filter(({ label }) => label.toLowerCase().includes(name.toLowerCase())).slice(0, 5);
    const offered = (alike.length ? alike : terms.slice(0, 3)).map(({ id, label }) => `${id} (${label})`);
    throw new UsageError(
      `There is no ${what} ${quoted(name)}: give an id or a label, such as ${offered.join(', ')}`,
    );
  }
}

function termOf(terms: readonly Term[], { property: id, propertyLabel: label }: Used): Term {
  return { value: ANY, ...terms.find((term) => term.id === id), id, label };
}
