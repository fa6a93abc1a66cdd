import { z } from 'zod';
import { parseRecord, type CorpusRecord } from '../corpus-record.js';
import { mean, sum } from '../../core/lists.js';
import { Random } from '../../core/random.js';
import { UsageError } from '../../core/ports/errors.js';
import { sampleRank, type Lesson, type RankSettings } from '../../decode/ranking/sample-rank.js';
import { TRUTHS, type Truth } from '../../decode/ranking/truth.js';
import type { Report } from '../benchmark.js';
import { ChainLayout, CitationChain } from '../citations/chain.js';
import { spread } from '../metrics.js';

const Citation = z
  .object({
    split: z.enum(['train', 'dev', 'test']),
    tokens: z.array(z.string()).min(1),
    labels: z.array(z.string().toLowerCase()),
  })
  .refine(({ tokens, labels }) => tokens.length === labels.length, {
    path: ['labels'],
    error: 'it needs one for each token',
  });
type Citation = z.infer<typeof Citation>;

export const LABELLED_COUNTS = [5, 10, 15, 20, 25, 300];

/** With the accuracy that Table 1 of Singh et al. gives each, at those counts. */
const METHODS: [name: string, truth: Truth, published: number[]][] = [
  ['Supervised', TRUTHS.supervised, [66.5, 74.6, 75.6, 77.6, 79.5, 90.7]],
  ['Self-training', TRUTHS.self, [67.6, 75.1, 75.8, 78.6, 80.4, 88]],
  ['Constraints', TRUTHS.constraints, [67.2, 75.3, 77.5, 78.6, 79.4, 88.3]],
  ['Self-training with constraints', TRUTHS['self+constraints'], [71.3, 77, 77.5, 79.5, 81.1, 87.4]],
  ['Model with constraints', TRUTHS['model+constraints'], [69.8, 75.4, 75.7, 79.3, 79.3, 90.6]],
];

const SETTINGS: Omit<RankSettings, 'truth'> = {
  epochs: { supervised: 10, joint: 10 },
  proposals: 4,
  rate: { labelled: 0.01, unlabelled: 0.0003 },
  margin: 1,
  temperature: 0.2,
};

interface Run {
  labelled: Citation[];
  unlabelled: Citation[];
  scored: Citation[];
}

/** The share of tokens that one method labels rightly. */
function accuracyOf(
  { labelled, unlabelled, scored }: Run,
  fields: string[],
  truth: Truth,
  seed: number,
): number {
  const layout = new ChainLayout(fields);
  const chainOf = ({ tokens }: Citation): CitationChain => new CitationChain(tokens, layout);
  const withLabels = (citation: Citation): Lesson<CitationChain> => ({
    graph: chainOf(citation),
    labels: {
      values: Int32Array.from(citation.labels, (label) => fields.indexOf(label)),
      costs: new Float32Array(citation.labels.length).fill(1),
    },
  });
  const tests = scored.map(withLabels);
  const scoring = sampleRank(
    {
      labelled: labelled.map(withLabels),
      unlabelled: unlabelled.map(chainOf),
      infer: (chain, by) => chain.infer(by),
    },
    { weights: new Float64Array(layout.size), enforcement: 0 },
    { ...SETTINGS, truth },
    new Random(seed),
  );
  const right = tests.map(({ graph, labels }) => {
    graph.infer(scoring);
    return graph.values.filter((field, token) => field === labels.values[token]).length;
  });
  return sum(right) / sum(scored.map(({ tokens }) => tokens.length));
}

interface CoraEvaluation {
  seeds: number[];
  dev: boolean;
  counts?: number[];
  onRun?: (name: string) => void;
}

/** Table 1 of Singh et al.: which field of a citation is each token in? A seed gives every method the same labels. */
export function evaluateCora(
  located: CorpusRecord[],
  { seeds, dev, counts = LABELLED_COUNTS, onRun }: CoraEvaluation,
): Report {
  const citations = located.map((record) => parseRecord(Citation, record, 'a labelled citation'));
  const of = (wanted: Citation['split']): Citation[] => citations.filter(({ split }) => split === wanted);
  const [train, scored] = [of('train'), of(dev ? 'dev' : 'test')];
  if (Math.max(...counts) > train.length || !scored.length)
    throw new UsageError(
      `This needs ${Math.max(...counts)} training citations and some to score, and there are ${train.length} and ${scored.length}: choose fewer with --labelled`,
    );
  const fields = [...new Set(train.flatMap(({ labels }) => labels))].sort();

  const measured = METHODS.map(([method, truth]) => {
    const seconds: number[] = [];
    const cells = counts.map((count) => {
      const accuracies = seeds.map((seed) => {
        const [started, drawn] = [performance.now(), new Random(seed).shuffled(train)];
        const run = {
          labelled: drawn.slice(0, count),
          unlabelled: [...drawn.slice(count), ...(dev ? [] : of('dev'))],
          scored,
        };
        const accuracy = accuracyOf(run, fields, truth, seed);
        seconds.push((performance.now() - started) / 1000);
        return accuracy;
      });
      onRun?.(`${method}, with ${count} labelled`);
      return [`${count} labelled`, spread(accuracies, 100)] as const;
    });
    return {
      method,
      ...Object.fromEntries(cells),
      'seconds a run': { mean: mean(seconds) },
      longest: { mean: Math.max(...seconds) },
    };
  });
  const published = METHODS.map(([method, , figures]) => ({
    method: `${method} (published)`,
    ...Object.fromEntries(
      counts.map((count) => {
        const figure = figures[LABELLED_COUNTS.indexOf(count)];
        return [`${count} labelled`, figure === undefined ? undefined : { mean: figure }];
      }),
    ),
  }));
  return {
    caption:
      `Token accuracy in percent on ${scored.length} citations, with no constraint at test time. The other training ` +
      `citations${dev ? '' : ' and the development ones'} are the unlabelled data.`,
    rows: [...measured, ...published],
  };
}
