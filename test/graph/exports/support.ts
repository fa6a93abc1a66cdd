import type { Fact } from '../../../schemas/fact.js';
import { exportFacts, type ExportFormat } from '../../../src/graph/exports/formats.js';
import type { FactSelection } from '../../../src/graph/exports/selection.js';
import { item, knowledgeBase } from '../../support/pages.js';

export async function exported(
  facts: Fact[],
  format: ExportFormat,
  selection: FactSelection = {},
  kb = knowledgeBase([item('Q1', 'Runa Holm')]),
) {
  const [lines, leftOut]: string[][] = [[], []];
  const leaveOut = (what: string, reason: string) => leftOut.push(`${what}: ${reason}`);
  for await (const line of exportFacts(facts, format, { selection, knowledgeBase: async () => kb, leaveOut }))
    lines.push(line);
  return { lines, leftOut };
}
