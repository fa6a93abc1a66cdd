import type { Position } from '../../../schemas/dead-letter.js';
import type { Revision } from '../../../schemas/revision.js';
import { UsageError } from './errors.js';

/** The rest of an input cannot be read. What came before stands. */
export class UnreadableError extends UsageError {}

/** A file is of a kind that factstream does not read. */
export class UnsupportedError extends UnreadableError {}

/** What stood where a revision should have. */
export interface BadItem {
  reason: string;
  text: string;
}

export type ReadItem = BadItem | { revision: Revision };

export type InputItem = ReadItem & {
  /** Rises from 1, and is the same at each reading of the same content. */
  number: number;
  /** Where it starts. One line of XML may hold many items. */
  line: number;
  /** Where it stands, if that is in no file. */
  position?: Position;
};

/** A source of revisions, read as they are asked for. */
export interface Input {
  name: string;
  /** Where it is read from, whatever that holds now. */
  place: string;
  /** Equal only for equal items, so that reading can resume. A pipe has none. */
  identity?: string;
  /** Equal for a file and its copy, wherever each lies. An empty file has none. */
  fingerprint?: string;
  /** The source of those of a file's pages that name none. */
  source?: string;
  /** Starts the id of each page that is known by this file's place. */
  scope?: string;
  /** Where it is a file, how to reach those that it may have been. */
  disk?: Disk;
  /** It keeps its own place: each reading gives what has come since the last, and numbers go on rising. */
  isFeed?: boolean;
  /** Throws `UnreadableError` where the rest cannot be read. */
  items(): AsyncIterable<InputItem>;
}

export interface FolderEntry {
  place: string;
  /** Starts the place of all that is under it, if it may be a folder that could not be listed. */
  within?: string;
  /** Changes whenever the file may have. */
  stamp: string;
  /** Throws `UnreadableError`. */
  open(): Input;
}

export interface Disk {
  /** Reads a file with the same settings. Throws `UsageError`. */
  open(place: string): Input;
  /** Whether there is surely nothing at a place. */
  isVacant(place: string): boolean;
}

export interface Folder extends Disk {
  /** Starts the place of each of its files. */
  place: string;
  /** Its files as they are now, in a fixed order. Throws `UnreadableError`. */
  entries(): FolderEntry[];
}
