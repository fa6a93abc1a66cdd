import type { ModelFiles } from '../../../schemas/model.js';
import type { PageRef } from '../../../schemas/version.js';
import type { Encoded, Parsed } from '../document.js';

export interface ReadOptions {
  /** A newer revision of the page is in hand, so this one's windows are not worth writing to disk. */
  isSuperseded?: boolean;
}

/** Runs a model's tensors away from the caller's event loop. If a process dies, the calls in hand throw and the next starts anew. */
export interface Reader {
  /** Weights that don't fit their spec, or a backend that isn't there, throw `UsageError`. */
  read(model: ModelFiles, page: Parsed, options?: ReadOptions): Promise<Encoded>;
  /** Erases what it keeps on disk of a page that is gone. */
  forget?(page: PageRef): Promise<void>;
  close(): Promise<void>;
}
