import { readLines } from '../../../connectors/files/lines.js';
import type { Revision } from '../../../schemas/revision.js';
import { pageKey } from '../../../src/core/version.js';
import { parseRevision } from '../../../src/parse/revision.js';

/** The file must be in time order. */
export async function newestRevisions(path: string): Promise<Revision[]> {
  const newest = new Map<string, Revision>();
  for await (const { text } of readLines(path)) {
    const revision = parseRevision(text);
    newest.set(pageKey(revision), revision);
  }
  return [...newest.values()];
}
