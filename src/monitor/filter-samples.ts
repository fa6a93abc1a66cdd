import { pack, unpack } from '../../schemas/codec.js';
import { FilterSamplesMessage, type Agent, type FilterSample } from '../../schemas/filter-samples.js';
import { pagesByKey } from '../graph/browse/citations.js';
import { digest } from '../core/identity.js';
import { storableId } from '../graph/storable.js';
import { evenly } from '../core/lists.js';
import type { GraphBrowser } from '../core/ports/graph.js';
import type { Log } from '../core/ports/log.js';
import { recordAt } from '../log/record-at.js';
import type { Round } from './filter-rates.js';

/** Each sentence costs the reading of a page's prose. */
const MOST_SHOWN = 20;

export interface SampledSentence extends Pick<
  FilterSample,
  'property' | 'page' | 'score' | 'dropped' | 'value'
> {
  title?: string;
  text: string;
}

export interface Sampled {
  /** The most doubted first. */
  sentences: SampledSentence[];
  /** How many others are no longer on their pages. */
  gone: number;
}

/** Gives the record's offset. */
export function storeSamples(log: Log, samples: FilterSample[]): Promise<number> {
  return log.append('filter-samples', [{ key: '', value: pack({ v: 1, samples }) }]);
}

async function samplesAt(log: Log, offset: number | undefined): Promise<FilterSample[]> {
  const record = offset === undefined ? undefined : await recordAt(log, 'filter-samples', offset);
  return record ? unpack(FilterSamplesMessage, record.value).samples : [];
}

/** Some of the sentences that an agent dropped and kept in a round, for these properties or for any. */
export async function readSamples(
  { log, graph }: { log: Log; graph: GraphBrowser },
  round: Round,
  agent: Agent,
  properties?: readonly string[],
): Promise<Sampled> {
  const all = (await samplesAt(log, round.samples))
    .filter((one) => one.agent === agent && (properties?.includes(one.property) ?? true))
    .sort((a, b) => a.score - b.score);
  const samples = [true, false].flatMap((side) =>
    evenly(
      all.filter(({ dropped }) => dropped === side),
      MOST_SHOWN,
    ),
  );
  const pages = await pagesByKey(
    graph,
    samples.map(({ page }) => storableId(page)),
  );
  const sentences = samples.flatMap(({ property, page, score, dropped, value, sentence }) => {
    const stored = pages.get(storableId(page));
    const text = stored?.prose.sentences.find(({ text }) => digest(text) === sentence)?.text;
    return text === undefined
      ? []
      : [{ property, dropped, score, page, title: stored?.page.title, text, value }];
  });
  return { sentences, gone: samples.length - sentences.length };
}
