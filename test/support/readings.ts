import type { Calibrations, Decoder } from '../../schemas/decoder.js';
import type { Entity } from '../../schemas/entity.js';
import type { ModelSpec, Signature } from '../../schemas/model.js';
import type { Value } from '../../schemas/value.js';
import { TITLE, type Candidate, type Document, type Mention, type Thing } from '../../src/core/document.js';
import { decodePage } from '../../src/decode/decode-page.js';
import { valueKey } from '../../src/core/identity.js';
import { range } from '../../src/core/lists.js';
import { blankSpec } from '../../src/core/model/profiles.js';
import { knowledgeBase, ref } from './pages.js';

export interface Read {
  /** By default the page's subject, Q1. */
  subject?: Value;
  property?: string;
  value: Value;
  confidence?: number;
  /** Its sentence lost words. */
  incomplete?: true;
  /** The confidence that it holds no longer. */
  ended?: number;
  /** A role, its value, the sentence that has it if that is not the main one, and its confidence. */
  roles?: [string, Value, number?, number?][];
}

export interface Setting extends Partial<Decoder> {
  /** The knowledge base. */
  items?: Entity[];
  /** What the model knows of P1. */
  seen?: Partial<Signature>;
  calibration?: Partial<Calibrations>;
}

const KINDS = ['other', 'time', 'quantity'] as const;
const ROLES = ['P580', 'P582', 'P585', 'P512', 'P2'];
const logOdds = (chance: number) => Math.log(chance / (1 - chance));

/** An article on Q1 where these were read, each in its own sentence and window, from 0 on. 8 and 9 supplement each. */
export function documentOf(reads: Read[], items: Entity[] = []): Document {
  const [byKey, things] = [new Map<string, Thing>(), new Map<Mention, Thing>()];
  const placed = new Map<string, Mention>();
  const mention = (value: Value, sentence: number) => {
    const key = valueKey(value);
    const thing = byKey.get(key) ?? { value, item: items.find(({ id }) => id === key), mentions: [] };
    byKey.set(key, thing);
    if (!placed.has(`${sentence} ${key}`)) {
      const [start, kind] = [
        things.size,
        value.type === 'time' || value.type === 'quantity' ? value.type : 'other',
      ] as const;
      const made = { sentence, start, end: start + 1, text: key, kind, kinds: { [kind]: 1 } };
      placed.set(`${sentence} ${key}`, made);
      thing.mentions.push(made);
      things.set(made, thing);
    }
    return placed.get(`${sentence} ${key}`)!;
  };
  const title = mention(ref('Q1'), TITLE);
  const candidates = reads.map(
    ({ subject, property = 'P1', value, confidence = 0.9, roles = [], ended }, i): Candidate => ({
      window: i,
      subject: subject ? mention(subject, i) : title,
      property,
      value: mention(value, i),
      logit: logOdds(confidence),
      ended: ended && logOdds(ended),
      roles: roles.map(([role, value, sentence = i, confidence = 0.95]) => ({
        role,
        mention: mention(value, sentence),
        logit: logOdds(confidence),
      })),
      extracted: { correction: 0, sentences: [i, 8, 9] },
    }),
  );
  const sentences = range(Math.max(10, reads.length)).map((i) => ({
    ...{ text: `Sentence ${i}.`, section: '', paragraph: i, links: [], bold: [] },
    incomplete: reads[i]?.incomplete,
  }));
  return {
    page: { source: 'test', pageId: '1', title: 'Runa' },
    prose: { v: 1, format: 'wikitext', sentences },
    mentions: [...things.keys()],
    clusters: [...byKey.values()].map(({ mentions }) => mentions),
    candidates,
    things,
  };
}

const signature = (id: string, more: Partial<Signature> = {}): Signature => ({
  ...{
    id,
    label: id,
    subject: ['other'],
    value: [...KINDS],
    singleValued: false,
    taught: ['subject'],
    calibration: { facts: { slope: 1, bias: 0 }, qualifiers: { slope: 1, bias: 0 } },
    roles: ROLES,
  },
  ...more,
});

/** A model that was taught P1, P2, P569 and P570 of a page's subject. It knows P3, P17 and P131 from its encoder. */
export function specOf({
  seen,
  method = 'greedy',
  constraints = [],
  learned,
  calibration,
}: Setting = {}): ModelSpec {
  const blank = blankSpec('stream', '');
  return {
    ...blank,
    properties: [
      signature('P1', seen),
      ...['P2', 'P569', 'P570'].map((id) => signature(id)),
      ...['P3', 'P17', 'P131'].map((id) => signature(id, { tuned: true, taught: [], roles: [] })),
    ],
    roles: ROLES.map((id) => ({ id, label: id, value: [...KINDS], isString: false })),
    calibration: { ...blank.calibration, ...calibration },
    decoder: { method, constraints, learned },
  };
}

export async function decodeReads(reads: Read[], setting: Setting = {}) {
  const document = documentOf(reads, setting.items);
  return { document, ...(await decodePage(document, specOf(setting), knowledgeBase(setting.items ?? []))) };
}

/** Each fact as one line, in the order of the text: its value, its qualifiers' values, and what it violates. */
export async function factsOf(reads: Read[], setting?: Setting) {
  const short = (value: Value) => (value.type === 'time' ? value.time.slice(1, 5) : valueKey(value));
  return (await decodeReads(reads, setting)).outcomes
    .sort((a, b) => a.claim.candidate.window - b.claim.candidate.window)
    .flatMap(({ statements }) => statements)
    .map(({ fact, qualifiers }) =>
      [short(fact.value), ...qualifiers.map(({ thing }) => short(thing.value)), ...fact.violations].join(' '),
    );
}
