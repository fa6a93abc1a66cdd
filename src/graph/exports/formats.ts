import type { Fact } from '../../../schemas/fact.js';
import { CSV_HEADER, csvOf } from './csv.js';
import { quickStatementsOf } from './quickstatements.js';
import { rdfOf } from './rdf.js';
import { isSelected, type ExportContext } from './selection.js';

type Writer = (facts: AsyncIterable<Fact>, context: ExportContext) => AsyncIterable<string>;

const oneByOne = (write: (fact: Fact) => string, header?: string): Writer =>
  async function* (facts) {
    if (header) yield header;
    for await (const fact of facts) yield write(fact);
  };

export const EXPORT_FORMATS = {
  jsonl: oneByOne((fact) => JSON.stringify(fact)),
  csv: oneByOne(csvOf, CSV_HEADER),
  rdf: oneByOne(rdfOf),
  quickstatements: quickStatementsOf,
} satisfies Record<string, Writer>;
export type ExportFormat = keyof typeof EXPORT_FORMATS;

/** The lines of an export of those facts that are selected. */
export function exportFacts(
  facts: AsyncIterable<Fact> | Iterable<Fact>,
  format: ExportFormat,
  context: ExportContext,
): AsyncIterable<string> {
  const { selection, leaveOut } = context;
  async function* selected(): AsyncGenerator<Fact> {
    for await (const fact of facts)
      if (isSelected(fact, selection)) yield fact;
      else if (!selection.verdict && isSelected(fact, { ...selection, verdict: ['rejected'] }))
        leaveOut('fact', 'rejected in review (see --verdict)');
  }
  return EXPORT_FORMATS[format](selected(), context);
}
