import type { Statement } from '../../../schemas/entity.js';
import type { Value } from '../../../schemas/value.js';
import { en } from '../../../src/lang/en/index.js';
import { states } from '../../../src/label/weak-rule.js';
import { at } from '../../../src/core/lists.js';
import type { Article } from './article.js';
import { CUES, ROLE_CUES } from './cues.js';
import type { Mention } from './mentions.js';

/** What one window is taught of a statement. */
export interface Label {
  property: string;
  value: Value;
  /** If not, the window mentions the value, and may or may not state the fact. */
  isStated: boolean;
  qualifiers: { role: string; value: Value }[];
  /** Nothing else in the window fills these. */
  roles: string[];
}

const GENERIC = /\b(?:the|of|at|state|university|college|records|recordings|music|group|entertainment)\b/g;
/** Prose names a faculty, an imprint or a reserve, where an infobox names the whole. */
const OF_WHOLES = ['P69', 'P241', 'P264'];
/** In characters before a mention. Half as many count after it. */
const CLOSE = 110;
const SUCCESSION = ['P1365', 'P1366'];
const ANY_DEGREE = /degree|bachelor|master|doctor|\b[BMJ]\.?[ASD]\b/i;

const wordsOf = (name = ''): string[] => en.nameKey(name).replace(GENERIC, '').match(/\S+/g) ?? [];

/** Whether a thing may be the value under another name, or a part of it. */
function isKin({ values }: Article, { property, value }: Statement, other: Value): boolean {
  if (value.type !== 'entity' || other.type !== 'entity') return false;
  const [own, others] = [wordsOf(values.get(value.id)?.label), wordsOf(other.label)];
  const mayBeLonger = OF_WHOLES.includes(property) || own.length === others.length;
  return mayBeLonger && own.length > 0 && own.every((word) => others.includes(word));
}

function around({ sentences }: Article, { sentence, start, end }: Mention, reach = Infinity): string {
  const { text } = at(sentences, sentence);
  return `${text.slice(Math.max(0, start - reach), start)}§${text.slice(end, end + reach / 2)}`;
}

function qualifiersOf(
  article: Article,
  statement: Statement,
  anchors: Mention[],
  mentions: Mention[],
): Pick<Label, 'qualifiers' | 'roles'> & { isWorded: boolean } {
  const qualifiers: Label['qualifiers'] = [];
  const doubtful = new Set<string>();
  let isWorded = false;
  for (const { property: role, value } of statement.qualifiers) {
    const cue = ROLE_CUES[role];
    const isNear = (mention: Mention): boolean => {
      const gap = Math.min(...anchors.map(({ sentence }) => Math.abs(sentence - mention.sentence)));
      return !gap || (!!cue && gap <= cue.reach && cue.words.test(around(article, mention)));
    };
    const own = mentions.filter(
      (one) => states(one.value, value) && !cue?.unless?.test(around(article, one)),
    );
    const near = own.filter(isNear);
    isWorded ||= near.some((mention) => cue?.words.test(around(article, mention)));
    qualifiers.push(...near.map((mention) => ({ role, value: mention.value })));
    // "A bachelor's degree" fills the role, though it is not the statement's Bachelor of Arts.
    const isReworded = role === 'P512' && anchors.some((anchor) => ANY_DEGREE.test(around(article, anchor)));
    if (!near.length && (own.length || isReworded)) doubtful.add(role);
  }
  const roles = new Set(statement.qualifiers.map(({ property }) => property));
  for (const { role } of qualifiers) doubtful.delete(role);
  return { qualifiers, roles: [...roles].filter((role) => !doubtful.has(role)), isWorded };
}

function labelsOfStatement(article: Article, statement: Statement, windows: Mention[][]): Label[][] {
  const { property } = statement;
  const cue = CUES[property];
  let isTaught = false;
  return windows.map((mentions) => {
    const own = mentions.filter(({ value }) => states(value, statement.value));
    const anchors = own.filter((mention) => !cue?.unless?.test(around(article, mention)));
    const isCued = (mention: Mention): boolean => {
      if (cue?.again?.test(around(article, mention, CLOSE))) return true;
      // A page's first sentence says what its subject is, mostly with no verb for each fact.
      return !isTaught && (!mention.sentence || !cue || cue.first.test(around(article, mention)));
    };
    const { isWorded, ...found } = qualifiersOf(article, statement, anchors, mentions);
    const cued = anchors.filter(isCued);
    const isQualified = isWorded && anchors.some((one) => cue?.first.test(around(article, one)));
    const stated = isQualified ? anchors : cued;
    isTaught ||= stated.length > 0;
    const unknown = [...own, ...mentions.filter(({ value }) => isKin(article, statement, value))];
    return [
      ...stated.map(({ value }) => ({ property, value, isStated: true, ...found })),
      ...unknown.map(({ value }) => ({ property, value, isStated: false, qualifiers: [], roles: [] })),
    ];
  });
}

/** An account of an election often names no office, so who replaced whom is also taught as a fact of the two people. */
export function statementsOf({ statements }: Article): Statement[] {
  const successions = statements
    .flatMap(({ qualifiers }) => qualifiers.filter(({ property }) => SUCCESSION.includes(property)))
    .map((qualifier) => ({ ...qualifier, qualifiers: [] }));
  return [...statements, ...successions];
}

/** The labels of each window, given its mentions. A fact may have several, and is stated if any says so. */
export function labelsOf(article: Article, windows: Mention[][]): Label[][] {
  const byStatement = statementsOf(article).map((statement) =>
    labelsOfStatement(article, statement, windows),
  );
  return windows.map((_, n) => byStatement.flatMap((labels) => at(labels, n)));
}
