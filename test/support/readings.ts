import type { Entity } from '../../schemas/entity.js';
import type { PageCandidates } from '../../schemas/groups.js';
import type { Decoder, ModelSpec, Signature } from '../../schemas/model.js';
import type { Value } from '../../schemas/value.js';
import { constraintsOf, rulesFor } from '../../src/constraints/rules.js';
import { decode } from '../../src/decoding/decode.js';
import { hypothesesOf } from '../../src/decoding/hypotheses.js';
import { typesOf } from '../../src/facts/classes.js';
import { valueKey } from '../../src/facts/identity.js';
import { range } from '../../src/lists.js';
import { blankSpec } from '../../src/model/profiles.js';
import { knowledgeBase, ref } from './pages.js';

export interface Read {
  property?: string;
  value: Value;
  confidence?: number;
  /** A role, its value, the sentence that has it if that is not the main one, and its confidence. */
  roles?: [string, Value, number?, number?][];
}

export interface Setting extends Partial<Decoder> {
  /** The knowledge base. The subject is Q1. */
  items?: Entity[];
  seen?: Partial<Signature>;
}

/** A page on which the extractor read these. Their main sentences are numbered from 0, and 8 and 9 supplement each. */
export function readPage(reads: Read[], items: Entity[] = []) {
  const page: PageCandidates = {
    referents: [{ value: ref('Q1'), name: '', types: [], mentions: 1 }],
    sentences: range(Math.max(10, reads.length)).map((i) => ({
      position: i,
      text: `Sentence ${i}.`,
      section: '',
      mentions: [],
    })),
    candidates: [],
  };
  const mention = (value: Value, sentence: number) => {
    const types = typesOf(items.find(({ id }) => id === valueKey(value)));
    const known = page.referents.findIndex((other) => valueKey(other.value) === valueKey(value));
    const referent = known < 0 ? page.referents.push({ value, name: '', types, mentions: 1 }) - 1 : known;
    const { mentions } = page.sentences[sentence]!;
    if (!mentions.some((other) => other.referent === referent))
      mentions.push({ start: referent, end: referent + 1, referent });
    return referent;
  };
  const scores = { screen: 0 };
  const readings = reads.map(({ property = 'P1', value, confidence = 0.9, roles = [] }, i) => {
    page.candidates.push({ referent: mention(value, i), occurrence: 0, main: i, supplementary: [] });
    const fillers = roles.map(([role, value, sentence = i, confidence = 0.95]) => {
      return { role, sentence, referent: mention(value, sentence), confidence, scores };
    });
    return { candidate: i, property, confidence, scores, selected: [i, 8, 9], roles: fillers };
  });
  return { page, readings, hypotheses: hypothesesOf(page, readings) };
}

/** A model that knows P1. */
export function specOf({ seen, method = 'greedy', constraints = [], learned }: Setting = {}): ModelSpec {
  const properties = [
    { id: 'P1', valueType: 'entity' as const, pages: 20, singleValued: false, roles: [], ...seen },
  ];
  return { ...blankSpec('stream'), properties, decoder: { method, constraints, learned } };
}

export async function decodeReads(reads: Read[], setting: Setting = {}) {
  const [{ items = [] }, spec] = [setting, specOf(setting)];
  const { page, hypotheses } = readPage(reads, items);
  const entities = new Map(items.map((item) => [item.id, item]));
  const constraints = constraintsOf(spec, entities);
  const rules = await rulesFor(
    hypotheses,
    { id: 'Q1', types: typesOf(entities.get('Q1')) },
    constraints,
    knowledgeBase(items),
  );
  const subject = { type: 'entity' as const, id: 'Q1', label: 'Runa' };
  return { ...decode(page, hypotheses, rules, spec.decoder), page, subject, constraints, entities };
}

/** Each fact as one line: its value, its qualifiers' values, and what it violates. */
export async function factsOf(reads: Read[], setting?: Setting) {
  const short = (value: Value) => (value.type === 'time' ? value.time.slice(1, 5) : valueKey(value));
  return (await decodeReads(reads, setting)).findings.map(({ value, qualifiers, violations }) =>
    [short(value), ...qualifiers.map(({ value }) => short(value)), ...violations].join(' '),
  );
}
