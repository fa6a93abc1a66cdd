import type { Entity, Statement } from '../../schemas/entity.js';
import type { Candidate, Label, LabelledPage, PageCandidates } from '../../schemas/groups.js';
import type { Value } from '../../schemas/value.js';
import { typesOf } from '../facts/classes.js';
import { valueKey } from '../facts/identity.js';
import { at, groupBy } from '../lists.js';
import { SUBJECT } from './candidates.js';
import { withNamesakes, type Namesakes } from './namesakes.js';
import { states, weakLabel, type WeakLabel } from './weak-rule.js';

/** Labels a page's candidates with its subject's statements. A page that states none of them teaches nothing. */
export function labelPage(
  page: PageCandidates,
  subject: Entity,
  subjectImplied = true,
  namesakes: Namesakes = new Map(),
): LabelledPage | undefined {
  const verdict = (sentence: number, statement: Statement): ReturnType<typeof verdictOn> =>
    verdictOn(page, sentence, statement, subjectImplied);
  const rolesIn = ({ main, supplementary, referent }: Candidate, statement: Statement): Label['roles'] =>
    [main, ...supplementary]
      .flatMap((sentence) => verdict(sentence, statement).roles)
      .filter((role) => role.referent !== SUBJECT && role.referent !== referent);

  const byProperty = groupBy(subject.statements, ({ property }) => property);
  const spelled = withNamesakes(subject.statements, page, namesakes);
  const statementsOf = new Map<number, Statement[]>();
  const labels = page.candidates.flatMap((candidate, number) => {
    const { value } = at(page.referents, candidate.referent);
    const matches = statementsOf.get(candidate.referent) ?? spelled.filter((s) => states(value, s.value));
    statementsOf.set(candidate.referent, matches);
    const labelling = matches.filter((statement) => verdict(candidate.main, statement).kind === 'main');
    // Two terms in one office are two statements of one pair.
    return [...groupBy(labelling, ({ property }) => property)].map(([property, statements]): Label => ({
      candidate: number,
      property,
      roles: statements.flatMap((statement) => rolesIn(candidate, statement)),
      fillers: statements.flatMap((statement) => fillersOf(page, statement, candidate.referent)),
      statedRoles: [...new Set(statements.flatMap(({ qualifiers }) => qualifiers.map((q) => q.property)))],
    }));
  });
  if (!labels.length) return undefined;
  const stated = [...byProperty].map(([property, statements]): [string, number] => [
    property,
    new Set(statements.map(({ value }) => valueKey(value))).size,
  ]);
  return {
    ...page,
    subject: subject.id,
    subjectTypes: typesOf(subject),
    stated: Object.fromEntries(stated),
    labels,
  };
}

function fillersOf({ referents }: PageCandidates, { qualifiers }: Statement, own: number): Label['fillers'] {
  return qualifiers.flatMap(({ property: role, value }) =>
    referents.flatMap((other, referent) =>
      referent !== SUBJECT && referent !== own && states(other.value, value) ? [{ role, referent }] : [],
    ),
  );
}

/** The weak rule's verdict on one sentence, with its roles as referents. */
function verdictOn(
  page: PageCandidates,
  sentence: number,
  statement: Statement,
  subjectImplied: boolean,
): { kind?: WeakLabel['kind']; roles: Label['roles'] } {
  const valueOf = (referent: number): Value => at(page.referents, referent).value;
  const referents = [...new Set(at(page.sentences, sentence).mentions.map(({ referent }) => referent))];
  const label = weakLabel(referents.map(valueOf), valueOf(SUBJECT), statement, subjectImplied);
  const roles = (label?.roles ?? []).map(({ role, mention }) => ({
    role,
    sentence,
    referent: at(referents, mention),
  }));
  return { kind: label?.kind, roles };
}
