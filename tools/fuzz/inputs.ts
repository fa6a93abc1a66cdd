// Sources of odd input: runs of a format's own fragments, and damaged copies of good samples.
import fc from 'fast-check';
import { at } from '../../src/core/lists.js';

const ODD_TEXT = '\0¦\r¦\n¦ ¦\u00A0¦\uFEFF¦\uD83D¦🚢¦\u0301\u0316¦ß¦İ¦\\¦"';
const ODD_VALUES = [
  ...[null, true, 0, -1, 1.5, 99, -400, 2 ** 31, 2 ** 53, 1e21, -1e300, [], {}, [null], [[]], { value: {} }],
  ...`¦ ¦0¦-0¦0x10¦1e3¦NaN¦Q1¦P1¦constructor¦__proto__¦\uD83D¦${'a'.repeat(5000)}`.split('¦'),
];

/** The fragments of a format, written with `¦` between them, and characters that trouble any format. */
export const fragments = (...lists: string[]): string[] => [...lists, ODD_TEXT].join('¦').split('¦');

export const soup = (parts: string[], maxLength = 40): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

const place = fc.noBias(fc.nat(2 ** 24));

/** A sample with a few short stretches replaced by fragments. */
export const damaged = (samples: string[], parts: string[]): fc.Arbitrary<string> =>
  fc
    .tuple(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(place, fc.nat(12), soup(parts, 2)), { maxLength: 4 }),
    )
    .map(([sample, edits]) =>
      edits.reduce((text, [where, length, added]) => {
        const at = where % (text.length + 1);
        return text.slice(0, at) + added + text.slice(at + length);
      }, sample),
    );

/** Bytes with a few of them changed, and perhaps cut short. */
export const damagedBytes = (sources: fc.Arbitrary<string | Uint8Array>): fc.Arbitrary<Buffer> =>
  fc
    .tuple(sources, fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 2 }), fc.option(place, { freq: 2 }))
    .map(([source, edits, cut]) => {
      const bytes = Buffer.from(source);
      for (const [where, byte] of edits) bytes[where % bytes.length] = byte;
      return cut === null ? bytes : bytes.subarray(0, cut % (bytes.length + 1));
    });

const fieldsOf = (json: unknown): [parent: object, key: string][] =>
  typeof json === 'object' && json
    ? Object.entries(json).flatMap(([key, value]) => [[json, key], ...fieldsOf(value)])
    : [];

/** The JSON of a sample with a few of its values, at any depth, removed or replaced. */
export const damagedJson = (samples: unknown[], values: string[] = []): fc.Arbitrary<string> =>
  fc
    .tuple(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(place, fc.constantFrom<unknown>(undefined, ...ODD_VALUES, ...values)), {
        minLength: 1,
        maxLength: 3,
      }),
    )
    .map(([sample, edits]) => {
      const json = structuredClone(sample);
      const fields = fieldsOf(json);
      for (const [where, value] of edits) Reflect.set(...at(fields, where % fields.length), value);
      return JSON.stringify(json);
    });
