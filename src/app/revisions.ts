import { revisionOrReason } from '../../connectors/files/revision-lines.js';
import type { RevisionInput } from '../../schemas/revision.js';
import { digest } from '../core/identity.js';
import type { Input } from '../core/ports/input.js';
import { UNKNOWN_DATE } from '../parse/written-on.js';

/** A program's own revisions, which are pulled as they are needed. A string is a page of plain text. */
export type Source = Iterable<RevisionInput | string> | AsyncIterable<RevisionInput | string>;

export function asRevision(given: RevisionInput | string): RevisionInput {
  if (typeof given !== 'string') return given;
  const [pageId, timestamp] = [digest(given).slice(0, 12), new Date().toISOString()];
  return { source: 'text', pageId, timestamp, date: UNKNOWN_DATE, format: 'text', text: given };
}

export function inputOf(source: Source): Input {
  return {
    name: 'revisions',
    place: 'revisions',
    async *items() {
      let number = 0;
      // A string is iterable too, but letter by letter.
      for await (const given of typeof source === 'string' ? [source] : source)
        yield {
          number: ++number,
          line: number,
          ...revisionOrReason(JSON.stringify(asRevision(given) ?? null)),
        };
    },
  };
}
