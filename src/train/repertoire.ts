import { Revision } from '../../schemas/revision.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import type { Model } from '../core/model/weights.js';
import { EMPTY_KNOWLEDGE_BASE } from '../core/ports/knowledge-base.js';
import { claimsOf, keyOf } from '../decode/claims.js';
import { serialOf } from '../core/memo.js';
import type { EncodedPage } from '../encode/page-encoder.js';
import { PaperExtractor } from '../extract/extractor.js';
import { PageReader } from '../extract/page-reader.js';
import { groupReader } from '../extract/read-groups.js';
import { servedHere } from '../extract/served-here.js';
import { link } from '../link/things.js';
import { readProse } from '../parse/prose.js';

/** One article in this many is left out of the rehearsal, for the gate. */
const CHECKED_ONE_IN = 3;
/** A logit this high is a belief, and a claim that merely tips over even odds is no loss. */
const SURE = 1;

/** What earlier rounds taught the serving model and this one does not, as it shows in a fixed sample of articles. */
export interface Repertoire {
  serving: Model;
  rehearsed: EncodedPage[];
  checked: EncodedPage[];
}

/** `taught` has the rows that the round teaches. Gives nothing if those are all that the model was ever taught. */
export async function repertoireOf(
  serving: Model,
  taught: readonly number[],
  { encoder, language }: { encoder: Encoder; language: Language },
): Promise<Repertoire | undefined> {
  const resting = new Set(
    serving.spec.properties.flatMap((one, row) =>
      one.taught.length && !taught.includes(row) ? [one.id] : [],
    ),
  );
  if (!resting.size) return undefined;
  const pages = new PageReader(servedHere(serving, encoder), language);
  const repertoire: Repertoire = { serving, rehearsed: [], checked: [] };
  for (const [i, [title, text]] of Object.entries(language.articles).entries()) {
    const page = { source: 'sample', pageId: title, title };
    const prose = readProse(Revision.parse({ ...page, text, revisionId: '1', timestamp: '' }));
    const { document, states } = await pages.encode({ page, prose });
    const candidates = document.candidates.filter(({ property }) => resting.has(property));
    repertoire[i % CHECKED_ONE_IN ? 'rehearsed' : 'checked'].push({
      document: { ...document, candidates },
      states,
    });
  }
  return repertoire;
}

/** Of the claims and qualifiers that either model is sure of, the share that both accept. */
export async function shareKept(
  { serving, checked }: Repertoire,
  model: Model,
  { encoder, language }: { encoder: Encoder; language: Language },
): Promise<number> {
  const logits = new Map<string, [before: number, after: number]>();
  const readers = [serving, model].map((one) => ({
    spec: one.spec,
    extractor: new PaperExtractor(one.spec, groupReader(one, encoder)),
  }));
  for (const { document, states } of checked) {
    const linked = await link(document, EMPTY_KNOWLEDGE_BASE, language);
    for (const [turn, { spec, extractor }] of readers.entries()) {
      const corrected = await extractor.correct(document, states);
      const note = (key: string, logit: number): void => {
        logits.set(key, (logits.get(key) ?? [-Infinity, -Infinity]).with(turn, logit) as [number, number]);
      };
      for (const claim of claimsOf({ ...linked, ...corrected }, spec)) {
        note(keyOf(claim), claim.logit);
        for (const { property, thing, logit } of claim.qualifiers)
          note(`${keyOf(claim)} ${property} ${serialOf(thing)}`, Math.min(logit, claim.logit));
      }
    }
  }
  const believed = [...logits.values()].filter((both) => Math.max(...both) >= SURE);
  return believed.length ? believed.filter((both) => Math.min(...both) >= 0).length / believed.length : 1;
}
