import type { NamedEntity } from './linked-page.js';
import type { Gender } from './person-words.js';
import type { Agreement, ParsedSentence, Phrase } from './phrases.js';
import { isPersonal, type Profile } from './profiles.js';

/** Whom each name and anaphor means. "They" may mean several, and an unresolved anaphor nobody. */
export type Resolution = Map<Phrase, NamedEntity[]>;

/** A stated subject, which its pronouns mean unless a rival is the nearest grammatical subject. */
export interface Standing {
  entity: NamedEntity;
  agreement: Agreement;
}

interface Antecedent extends Profile {
  /** None for a person who is left unnamed, and two for "Holm and Lenk". */
  entities: NamedEntity[];
  /** The numbers of the last sentences that mentioned it, and that had it as a subject. */
  mentioned: number;
  subject: number;
  /** Whether it was then the subject of a subordinate clause only. */
  minor?: boolean;
}

/** How many antecedents are kept in mind, and for how many sentences. */
const REMEMBERED = 32;
const REACH: Record<Agreement, number> = { male: 12, female: 12, neuter: 2, plural: 2, description: 12 };

/** Salience is counted in sentences: a subject is as good as a name almost one sentence nearer. */
const SALIENCE = { subject: 0.9, minorSubject: 0.5, sameSentence: -0.2, standing: -0.15, shapeOnly: -1 };

const isGender = (agreement: Agreement): agreement is Gender =>
  agreement === 'male' || agreement === 'female';

function fits(antecedent: Antecedent, agreement: Agreement, role: Phrase['role']): boolean {
  const { entities, kind, gender, subject } = antecedent;
  const wasSubject = subject > -Infinity;
  if (entities.length > 1) return agreement === 'plural';
  if (isGender(agreement))
    return (gender ?? agreement) === agreement && (isPersonal(antecedent) || (!kind && wasSubject));
  if (kind === 'person' || gender) return false;
  if (agreement === 'plural') return wasSubject && kind === 'organisation';
  return wasSubject || (kind === 'organisation' && role === 'subject');
}

function salience({ mentioned, subject, minor, kind }: Antecedent, sentence: number): number {
  const bonus = minor && subject < sentence ? SALIENCE.minorSubject : SALIENCE.subject;
  const unsure = kind === 'personal name' && subject === -Infinity ? SALIENCE.shapeOnly : 0;
  return Math.max(subject + bonus, Math.min(mentioned, sentence + SALIENCE.sameSentence)) + unsure;
}

class Memory {
  readonly #byId = new Map<string, Antecedent>();
  /** The latest comes last. */
  readonly #recent: Antecedent[] = [];

  constructor(
    private readonly profileOf: (id: string) => Profile | undefined,
    private readonly standing?: Standing,
  ) {}

  named(entity: NamedEntity): Antecedent {
    let known = this.#byId.get(entity.id);
    if (!known) this.#byId.set(entity.id, (known = unmentioned([entity], this.profileOf(entity.id))));
    return known;
  }

  mention(antecedent: Antecedent, sentence: number, { role, minor }: Pick<Phrase, 'role' | 'minor'>): void {
    antecedent.mentioned = sentence;
    if (role === 'subject') [antecedent.subject, antecedent.minor] = [sentence, minor];
    const place = this.#recent.indexOf(antecedent);
    if (place >= 0) this.#recent.splice(place, 1);
    if (this.#recent.push(antecedent) > REMEMBERED) this.#recent.shift();
  }

  resolve(
    agreement: Agreement,
    role: Phrase['role'],
    sentence: number,
    subject?: Antecedent,
  ): Antecedent | undefined {
    const excluded = role === 'object' ? subject : undefined;
    const fitting = this.#recent.filter(
      (other) =>
        other !== excluded && sentence - other.mentioned <= REACH[agreement] && fits(other, agreement, role),
    );
    let best = this.standing?.agreement === agreement ? this.named(this.standing.entity) : undefined;
    if (best === excluded || (best?.gender ?? agreement) !== agreement) best = undefined;
    let most = best ? sentence + SALIENCE.standing : -Infinity;
    for (const other of fitting) {
      if (salience(other, sentence) >= most) [best, most] = [other, salience(other, sentence)];
    }
    // A pronoun tells its antecedent's gender, unless it may as well have meant a neighbour who is known to fit.
    const inDoubt = fitting.some(
      (other) => other !== best && other.gender === agreement && other.mentioned >= (best?.mentioned ?? 0),
    );
    if (best && !inDoubt) learn(best, agreement);
    return best;
  }
}

function unmentioned(entities: NamedEntity[], { kind, gender }: Profile = {}): Antecedent {
  return { entities, kind, gender, mentioned: -Infinity, subject: -Infinity, minor: false };
}

function learn(antecedent: Antecedent, agreement: Agreement): void {
  if (isGender(agreement)) [antecedent.kind, antecedent.gender] = ['person', agreement];
  else if (agreement === 'description') antecedent.kind = 'organisation';
}

/** Resolves each anaphor to the nearest earlier name that fits it, with a preference for grammatical subjects. */
export function resolvePronouns(
  sentences: readonly ParsedSentence[],
  profileOf: (id: string) => Profile | undefined,
  standing?: Standing,
): Resolution {
  const memory = new Memory(profileOf, standing);
  const resolution: Resolution = new Map();
  sentences.forEach(({ phrases }, sentence) => {
    let subject: Antecedent | undefined;
    for (const phrase of phrases) {
      const { entity, anaphor, gender, role, partner } = phrase;
      let meant: Antecedent | undefined;
      if (entity) meant = memory.named(entity);
      else if (anaphor) meant = memory.resolve(anaphor, role, sentence, subject);
      else meant = unmentioned([], { kind: 'person', gender });
      if (role === 'subject') subject = meant;
      if (!meant) continue;
      if (entity && anaphor) learn(meant, anaphor);
      resolution.set(phrase, meant.entities);
      memory.mention(meant, sentence, phrase);
      const partners = partner && resolution.get(partner);
      if (partners?.length) memory.mention(unmentioned([...partners, ...meant.entities]), sentence, phrase);
    }
  });
  return resolution;
}
