import type { Value } from '../../schemas/value.js';
import { at } from '../lists.js';
import type { LinkedPage } from '../linking/linked-page.js';
import type { DecodedView } from '../pipeline/find-facts.js';
import type { Report } from './benchmark.js';
import { matches, type Gold, type GoldTriple } from './gold.js';

const STAGES: Record<
  string,
  (view: DecodedView, linked: LinkedPage) => { value: Value; property?: string }[]
> = {
  Mentions: (_, { sentences }) => sentences.flatMap(({ mentions }) => mentions),
  Candidates: ({ page }) => page.candidates.map(({ referent }) => at(page.referents, referent)),
  Selection: (view) => [...view.verdicts.keys()].filter((one) => !one.owner && view.reports(one)),
  Classification: (view) =>
    [...view.verdicts.keys()].filter((one) => !one.owner && one.isLikely && view.reports(one)),
  Decoding: (view) => view.findings.filter(view.reports),
};

/** Where gold triples are lost. */
export class Funnel {
  readonly #stages = Object.entries(STAGES).map(([stage, heldBy]) => ({
    stage,
    heldBy,
    survivors: new Set<GoldTriple>(),
  }));

  constructor(private readonly gold: Gold) {}

  add(view: DecodedView, linked: LinkedPage): void {
    const wanted = this.gold.of(view.subject);
    for (const { heldBy, survivors } of wanted.length ? this.#stages : []) {
      const held = heldBy(view, linked);
      for (const triple of wanted)
        if (
          held.some(
            ({ value, property = triple.property }) =>
              property === triple.property && matches(value, triple.value),
          )
        )
          survivors.add(triple);
    }
  }

  get report(): Report {
    return {
      caption:
        'The gold triples that each stage still holds. Selection is the screen, and decoding may win some back.',
      rows: this.#stages.map(({ stage, survivors: { size } }) => ({
        stage,
        triples: size,
        share: { mean: size / this.gold.triples.length },
      })),
    };
  }
}
