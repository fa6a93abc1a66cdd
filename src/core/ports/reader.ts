import type { ModelFiles } from '../../../schemas/model.js';
import type { Encoded, Parsed } from '../document.js';

/** Runs a model away from the caller's event loop. If its process dies, that call throws and the next starts anew. */
export interface Reader {
  /** Weights that don't fit their spec, or a backend that isn't there, throw `UsageError`. */
  read(model: ModelFiles, page: Parsed): Promise<Encoded>;
  close(): Promise<void>;
}
