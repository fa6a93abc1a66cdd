import type { Fact } from '../../../schemas/fact.js';
import { withDetails } from './entity-values.js';
import { JoinDraft, type StatedPage } from './join-draft.js';

/** Gives the facts' entities the details that they would have in a graph of just these pages. */
export async function joinedAcross(pages: readonly StatedPage[], facts: readonly Fact[]): Promise<Fact[]> {
  const draft = new JoinDraft(async () => []);
  await draft.take(pages);
  return facts.map((fact) =>
    withDetails(fact, ({ id }) => {
      const { kind, aliases, joined, sameAs = id } = draft.standings.get(id) ?? {};
      return { kind, aliases, canonical: joined ? sameAs : undefined };
    }),
  );
}
