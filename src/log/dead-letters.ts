import { DeadLetter, type Position } from '../../schemas/dead-letter.js';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { digest } from '../core/identity.js';
import { BadMessageError } from '../core/ports/errors.js';
import { BUILDERS, type Log, type Message } from '../core/ports/log.js';
import { recordAt } from './record-at.js';
import { readProse } from '../parse/prose.js';
import { parseRevision } from '../parse/revision.js';
import { parseMessage, TopicFollower } from './topic-follower.js';
import { appendRevisions } from './append-revisions.js';
import { revisionTraces } from './traces.js';

const MAX_PAGES = 100;

export function describePosition(position: Position): string {
  if ('file' in position) return `${position.file} line ${position.line}`;
  if ('revision' in position) return `page ${position.page} revision ${position.revision}`;
  if ('page' in position) return `page ${position.page} under model ${position.epoch}`;
  return `${position.topic} partition ${position.partition} offset ${position.offset}`;
}

export async function sendDeadLetter(
  log: Log,
  position: Position,
  reason: string,
  value: string,
): Promise<DeadLetter> {
  const kept = value.slice(0, MAX_TEXT_BYTES);
  const truncated = kept.length < value.length;
  // A page's id may follow its text, and a purge must still find the letter.
  const pages = truncated
    ? revisionTraces(value)
        .slice(0, MAX_PAGES)
        .map(({ source, pageId, title }) => ({ source, pageId, title }))
    : undefined;
  const at = new Date().toISOString();
  const letter: DeadLetter = { v: 1, at, position, reason, value: kept, truncated, ...(pages && { pages }) };
  // Delivery is at least once, and this key lets a reader count each letter once.
  const key = digest(JSON.stringify(position) + kept);
  await log.append('dead-letters', [{ key, value: Buffer.from(JSON.stringify(letter)) }]);
  return letter;
}

/** The key of a letter's copy that says that it was replayed. */
const SETTLED = ' settled';

/** The same for a letter and for that copy. */
export function letterId({ key }: Message): string {
  return key.replace(SETTLED, '');
}

export function isSettled({ key }: Message): boolean {
  return key.endsWith(SETTLED);
}

/**
 * A log frees only a topic's start, so the letters to keep are appended again before it is trimmed. A crash between
 * the two leaves copies, which readers tell by their key.
 */
export async function removeLetters(log: Log, goes: (letter: Message) => boolean): Promise<void> {
  const kept = new Set<string>();
  let end = 0;
  for await (const record of log.read('dead-letters')) {
    end = record.offset + 1;
    if (goes(record) || kept.has(record.key)) continue;
    kept.add(record.key);
    await log.append('dead-letters', [record]);
  }
  await log.trim('dead-letters', end);
}

export interface ListedLetter extends Omit<DeadLetter, 'v' | 'value' | 'pages'> {
  id: string;
  offset: number;
  settled: boolean;
}

/** The dead letters that the log still holds, each once, without their values. */
export class DeadLetters {
  #letters = new Map<string, ListedLetter>();
  readonly #follower: TopicFollower;

  constructor(private readonly log: Log) {
    this.#follower = new TopicFollower(log, 'dead-letters', (record) => {
      const { at, position, reason, truncated } = parseMessage(DeadLetter, record);
      const id = letterId(record);
      const settled = isSettled(record) || (this.#letters.get(id)?.settled ?? false);
      this.#letters.set(id, { id, at, position, reason, truncated, offset: record.offset, settled });
    });
  }

  /** The oldest first. */
  async list(): Promise<ListedLetter[]> {
    await this.#follower.catchUp();
    // With no reader in a group, its position is the topic's start, which retention and purges move.
    const { consumed: start } = await this.log.progress('dead-letters', BUILDERS);
    this.#letters = new Map([...this.#letters].filter(([, { offset }]) => offset >= start));
    return [...this.#letters.values()];
  }

  /** Those that were not replayed. */
  async waiting(): Promise<ListedLetter[]> {
    return (await this.list()).filter(({ settled }) => !settled);
  }

  async whole({ offset }: ListedLetter): Promise<DeadLetter> {
    const record = await recordAt(this.log, 'dead-letters', offset);
    if (record) return parseMessage(DeadLetter, record);
    throw new Error('A dead letter expired while it was being read: try again');
  }

  /** Puts its revision on the `revisions` topic again. Gives the reason if that can't be done. */
  async replay(listed: ListedLetter): Promise<string | undefined> {
    const { position, truncated } = listed;
    if ('page' in position) return 'the page is read again at its next edit, or by the next model';
    if ('topic' in position && position.topic !== 'revisions') return 'it is no revision';
    if (truncated) return 'only its start was kept, so read it again from its source';
    const letter = await this.whole(listed);
    try {
      const revision = parseRevision(letter.value);
      readProse(revision);
      await appendRevisions(this.log, [revision]);
    } catch (error) {
      if (error instanceof BadMessageError)
        return `${error.message}. Mend it, and give it to "factstream ingest"`;
      throw error;
    }
    await this.log.append('dead-letters', [
      { key: listed.id + SETTLED, value: Buffer.from(JSON.stringify(letter)) },
    ]);
    return undefined;
  }

  /** Erases them, since a letter that shows no page may hold words that no purge can find. */
  async drop(listed: readonly ListedLetter[]): Promise<void> {
    if (!listed.length) return;
    const ids = new Set(listed.map(({ id }) => id));
    await removeLetters(this.log, (letter) => ids.has(letterId(letter)));
    await this.log.rewriter?.scrub();
  }
}
