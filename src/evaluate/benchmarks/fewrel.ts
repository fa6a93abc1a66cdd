import { z } from 'zod';
import { parseRecord, type CorpusRecord } from '../corpus-record.js';
import { sum } from '../../core/lists.js';
import { PageFeatures, type PageText } from '../../extract/features.js';
import type { Instance } from '../trial.js';
import { wordedViews } from '../worded.js';

/** A name, its item, and the tokens of each of its mentions. */
const Argument = z.tuple([z.string(), z.string(), z.array(z.array(z.int()).min(1)).min(1)]);
const Sentence = z.object({ tokens: z.array(z.string()), h: Argument, t: Argument });
const FewRel = z.record(z.string(), z.array(Sentence));

export interface SubjectInstance extends Instance {
  /** What to split by. */
  subject: string;
}

function pageOf({ tokens, h, t }: z.infer<typeof Sentence>): PageText {
  const offsetOf = (token: number): number => sum(tokens.slice(0, token).map(({ length }) => length + 1));
  return {
    sentences: [{ text: tokens.join(' '), section: '' }],
    things: [h, t].map(([, , [span = []]]) => [
      {
        sentence: 0,
        start: offsetOf(Math.min(...span)),
        end: offsetOf(Math.max(...span) + 1) - 1,
        kind: 'other',
      },
    ]),
  };
}

/** FewRel's sentences (Han et al. 2018), with the features that the stream gives a candidate. */
export function fewRelInstances(file: CorpusRecord): SubjectInstance[] {
  return Object.values(parseRecord(FewRel, file, 'a FewRel file')).flatMap((sentences, label) =>
    sentences.map((sentence) => ({
      label,
      subject: sentence.h[1],
      fact: { subject: sentence.h[1], value: sentence.t[1] },
      choices: [wordedViews(new PageFeatures(pageOf(sentence)), { subject: 0, value: 1, main: 0 })],
    })),
  );
}
