import type { GroupsMessage } from '../../../schemas/groups.js';
import type { Revision } from '../../../schemas/revision.js';

/** Small durable counters of one worker: how far a file was read, and how often a record was tried. */
export interface Checkpoints {
  /** Zero if it was never set. */
  get(key: string): number;
  set(values: Record<string, number>): void;
}

/** The newest that a file has sent of a page. */
export interface HeldPage extends Pick<Revision, 'source' | 'pageId' | 'timestamp' | 'revisionId'> {
  snapshot: boolean;
}

export interface HeldFile {
  place: string;
  /** The input that it was found in. One that was only ever named by itself has none. */
  folder?: string;
  fingerprint?: string;
}

/** One reading of a file. */
export interface FileState {
  /** Stands for what it held, and the settings. */
  content: string;
  /** The source of the pages that name none. */
  source?: string;
}

/** Which pages files held when they were read. */
export interface Holdings {
  note(file: HeldFile): void;
  hold(file: string, state: FileState, revision: Revision): void;
  /** An input that is in no folder has sent this. Unless a file has a newer one, the page is that input's from now on. */
  cede(place: string, revision: Revision): void;
  /** Those that were found in a folder, and whose place starts with this one. */
  filesIn(folder: string): string[];
  /** The files that have this fingerprint, less those that were found within that folder. */
  twins(fingerprint: string, folder?: string): HeldFile[];
  /**
   * The pages that the file held only in other states, each with what other files hold of it. A reading leaves alone
   * what the file gave to another source. A file that is gone has no state.
   */
  lost(file: string, state?: FileState): { page: HeldPage; heirs: (HeldPage & { file: string })[] }[];
  /** Forgets those pages. */
  release(file: string, state?: FileState): void;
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
