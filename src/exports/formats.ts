import type { Fact } from '../../schemas/fact.js';
import { CSV_HEADER, csvOf } from './csv.js';
import { quickStatementOf } from './quickstatements.js';
import { rdfOf } from './rdf.js';
import type { Selection } from './selection.js';

export interface ExportFormat {
  header?: string;
  /** Nothing for a fact that the format can't express. */
  write: (fact: Fact) => string | undefined;
  /** What it selects where the user does not say. */
  defaults?: Selection;
}

export const EXPORT_FORMATS = {
  jsonl: { write: (fact) => JSON.stringify(fact) },
  csv: { header: CSV_HEADER, write: csvOf },
  rdf: { write: rdfOf },
  quickstatements: {
    write: quickStatementOf,
    defaults: {
      verdict: ['accepted', 'unreviewed'],
      wikidataStatus: ['missing', 'adds-qualifiers'],
    },
  },
} satisfies Record<string, ExportFormat>;
