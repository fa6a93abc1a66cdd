import type { GroupsMessage } from '../../../schemas/groups.js';
import type { Revision } from '../../../schemas/revision.js';

/** Small durable counters of one worker: how far a file was read, and how often a record was tried. */
export interface Checkpoints {
  /** Zero if it was never set. */
  get(key: string): number;
  set(values: Record<string, number>): void;
}

export type HeldPage = Pick<Revision, 'source' | 'pageId' | 'timestamp'>;

/** Which pages the files of folders held when they were read. `content` stands for one state of a file. */
export interface Holdings {
  hold(file: string, content: string, page: HeldPage): void;
  /** Those whose place starts with `folder`. */
  filesIn(folder: string): string[];
  /** The pages that the file held only in other states, and that no other file holds. */
  lost(file: string, content: string): HeldPage[];
  /** Forgets the file's other states. */
  release(file: string, content: string): void;
}

/** The durable, bounded sample of pages that training rounds draw on. */
export interface TrainingBuffer {
  /** Replaces the page's groups, unless a newer version is held. */
  put(message: GroupsMessage): void;
  /** Every page held, as a packed `GroupsMessage`, in a fixed order. */
  sample(): Uint8Array[];
  /** How often a `put` ever changed the labelled pages, and how many of those changes the last round saw. */
  changes(): { total: number; trained: number };
  markTrained(): void;
  /** Rids its files of all that was replaced or removed. */
  scrub(): void;
}
