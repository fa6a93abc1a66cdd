import { z } from 'zod';
import type { PageCandidates, Referent } from '../../../schemas/groups.js';
import { parseRecord, type Located } from '../../corpora/located.js';
import { at, sum } from '../../lists.js';
import { PageFeatures } from '../../model/features.js';
import type { Instance } from '../trial.js';

/** A name, its item, and the tokens of each of its mentions. */
const Argument = z.tuple([z.string(), z.string(), z.array(z.array(z.int()).min(1)).min(1)]);
const Sentence = z.object({ tokens: z.array(z.string()), h: Argument, t: Argument });
const FewRel = z.record(z.string(), z.array(Sentence));

export interface Subjected extends Instance {
  /** What to split by. */
  subject: string;
}

function pageOf({ tokens, h, t }: z.infer<typeof Sentence>): PageCandidates {
  const offsetOf = (token: number): number => sum(tokens.slice(0, token).map(({ length }) => length + 1));
  const referents = [h, t].map(([name, id]): Referent => ({
    value: { type: 'entity', id },
    name,
    types: [],
    mentions: 1,
  }));
  const mentions = [h, t]
    .map(([, , [span = []]], referent) => ({
      start: offsetOf(Math.min(...span)),
      end: offsetOf(Math.max(...span) + 1) - 1,
      referent,
    }))
    .sort((a, b) => a.start - b.start);
  return {
    referents,
    sentences: [{ position: 0, text: tokens.join(' '), section: '', mentions }],
    candidates: [{ referent: 1, occurrence: 0, main: 0, supplementary: [] }],
  };
}

/** FewRel's sentences (Han et al. 2018), with the features that the stream gives a candidate. */
export function fewRelInstances(file: Located): Subjected[] {
  return Object.values(parseRecord(FewRel, file, 'a FewRel file')).flatMap((sentences, label) =>
    sentences.map((sentence) => {
      const page = pageOf(sentence);
      return {
        label,
        subject: sentence.h[1],
        fact: { subject: sentence.h[1], value: sentence.t[1] },
        choices: [new PageFeatures(page).views(at(page.candidates, 0))],
      };
    }),
  );
}
