import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import { useAnswer } from '../ask.js';

export const textsOf = (fields: FormData, name: string): string[] =>
  fields.getAll(name).map((text) => (text as string).trim());

export const textOf = (fields: FormData, name: string): string => textsOf(fields, name)[0] ?? '';

export function qualifiersOf(fields: FormData): { property: string; value: string }[] {
  const values = textsOf(fields, 'qualifierValue');
  return textsOf(fields, 'qualifier')
    .map((property, i) => ({ property, value: values[i] ?? '' }))
    .filter(({ property, value }) => property || value);
}

export function Field({
  label,
  value = '',
  list,
}: {
  label: string;
  value?: string;
  list?: string;
}): JSX.Element {
  return (
    <label class="field">
      {label}
      <input name={label.toLowerCase()} defaultValue={value} list={list} required autocomplete="off" />
    </label>
  );
}

/** A row for each qualifier, and as many more as are wanted. It also holds the lists of names that fields offer. */
export function QualifierFields({ given = [] }: { given?: ShownFact['qualifiers'] }): JSX.Element {
  const [added, setAdded] = useState(0);
  const vocabulary = useAnswer('vocabulary', {}).answer ?? {};
  return (
    <>
      {given.map(({ property, propertyLabel, value }, i) => (
        <label key={i} class="field">
          {propertyLabel}
          <input type="hidden" name="qualifier" value={property} />
          <input
            name="qualifierValue"
            aria-label={propertyLabel}
            defaultValue={value.label}
            placeholder="None"
          />
        </label>
      ))}
      {Array.from({ length: added }, (_, i) => (
        <div key={`new ${i}`} class="field">
          <input
            name="qualifier"
            aria-label="Qualifier"
            placeholder="Qualifier"
            list="qualifiers"
            autocomplete="off"
          />
          <input name="qualifierValue" aria-label="Its value" placeholder="Its value" autocomplete="off" />
        </div>
      ))}
      <button type="button" class="link" onClick={() => setAdded(added + 1)}>
        Add a qualifier
      </button>
      {Object.entries<string[]>(vocabulary).map(([id, labels]) => (
        <datalist key={id} id={id}>
          {labels.map((label) => (
            <option key={label} value={label} />
          ))}
        </datalist>
      ))}
    </>
  );
}
