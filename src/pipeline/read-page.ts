import type { Constraint } from '../../schemas/constraint.js';
import type { PageFact } from '../../schemas/fact.js';
import type { Parsed } from '../core/document.js';
import type { Encoder } from '../core/encoder.js';
import { decode } from '../decode/facts.js';
import { PageEncoder } from '../encode/page-encoder.js';
import { en } from '../lang/en/index.js';
import { link } from '../link/things.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';

/** A page's prose, through the encoder, to its facts. `constraints` are the user's own. */
export function pageReader(
  encoder: Encoder,
  kb: KnowledgeBase,
  constraints: Constraint[] = [],
): (page: Parsed) => Promise<PageFact[]> {
  const pages = new PageEncoder(encoder, en);
  return async (page) => decode(await link(await pages.encode(page), kb, en), encoder.spec, constraints, kb);
}
