import type { Kind } from '../../schemas/encoder.js';
import type { ModelSpec } from '../../schemas/model.js';
import { TITLE, type Candidate, type Encoded, type Mention } from '../../src/core/document.js';
import { en } from '../../src/lang/en/index.js';
import { clustersOf } from '../../src/link/clusters.js';
import { blankSpec } from '../../src/core/model/profiles.js';

const KINDS = {
  p: 'person',
  o: 'organization',
  l: 'place',
  t: 'time',
  n: 'quantity',
  c: 'concept',
  '>': 'reference',
};
const property = (id: string, subject: Kind, value: Kind, more = {}) => ({
  id,
  label: id,
  subject: [subject],
  value: [value],
  singleValued: false,
  taught: [],
  roles: [],
  ...more,
});

export const SPEC: ModelSpec & { kinds: Kind[] } = {
  ...blankSpec('stream', ''),
  kinds: ['person', 'place', 'time', 'quantity', 'role', 'reference'],
  properties: [
    property('P17', 'place', 'place'),
    property('P19', 'person', 'place'),
    property('P22', 'person', 'person', { inverse: 'P40' }),
    property('P26', 'person', 'person', { inverse: 'P26' }),
    property('P40', 'person', 'person'),
    property('P108', 'person', 'organization'),
    property('P112', 'organization', 'person'),
    property('P131', 'place', 'place'),
    property('P569', 'person', 'time', { singleValued: true }),
    property('P570', 'person', 'time', { singleValued: true }),
  ],
  roles: [
    { id: 'P580', label: 'P580', value: ['time'], isString: false },
    { id: 'P582', label: 'P582', value: ['time'], isString: false },
    { id: 'P1545', label: 'P1545', value: ['quantity'], isString: true },
  ],
};

/** A subject, a property and a value by their mentions' numbers, the logit, and each role's mention and logit. */
export type Scored = [number, string, number, number, ...[string, number, number][]];

/**
 * A document as the encoder would leave it. A mention is `{kind words}`, with `^2` after the kind for its antecedent's
 * number and `=Title` after the words for a link. Mentions count from 0, which is the title's if there is one.
 */
export function encoded(marked: string[], scored: Scored[] = [], title?: string): Encoded {
  const mentions: Mention[] = title
    ? [{ sentence: TITLE, start: 0, end: title.length, text: title, kind: 'other', kinds: {} }]
    : [];
  const sentences = marked.map((written, sentence) => {
    let removed = 0;
    const text = written.replace(
      /\{(.)(?:\^(\d+))? ([^}=]+)(?:=([^}]+))?\}/g,
      (whole, letter, antecedent, text, link, index) => {
        const [start, kind] = [index - removed, KINDS[letter]];
        removed += whole.length - text.length;
        mentions.push({
          sentence,
          start,
          end: start + text.length,
          text,
          kind,
          kinds: { [kind]: 1 },
          antecedent: mentions[antecedent],
          link: link && { title: link },
        });
        return text;
      },
    );
    return { text, section: '', paragraph: sentence, links: [], bold: [] };
  });
  const candidates = scored.map(([subject, property, value, logit, ...roles]): Candidate => ({
    ...{ window: 0, subject: mentions[subject], property, value: mentions[value], logit },
    roles: roles.map(([role, mention, logit]) => ({ role, mention: mentions[mention], logit })),
  }));
  const prose = { v: 1, format: title ? 'wikitext' : 'text', sentences } as const;
  return {
    page: { source: 'test', pageId: '1', title },
    prose,
    mentions,
    clusters: clustersOf(mentions, en),
    candidates,
  };
}
