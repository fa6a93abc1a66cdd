import type { ModelFiles } from '../../schemas/model.js';
import type { Graph, PageWrite } from '../../src/core/ports/graph.js';
import type { ReaderPorts } from '../../src/graph/page-steps.js';
import type { ReviewPorts } from '../../src/graph/review/review.js';
import type { ModelRegistry } from '../../src/train/models/registry.js';

/** What the stages of a page need. */
export interface PagePorts extends ReaderPorts, ReviewPorts {
  graph: Graph;
  models: ModelRegistry;
  /** Its encoder finds the mentions to label while no model serves. */
  starter: () => ModelFiles;
  /** A program's own store, which gets each page before the graph does. */
  sink?: (pages: PageWrite[]) => Promise<void>;
}
