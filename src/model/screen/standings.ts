import type { ModelSpec } from '../../../schemas/model.js';
import { at, groupBy, sum } from '../../lists.js';
import { sigmoid } from '../estimator/logistic.js';
import { bucket } from '../features.js';
import { hashText } from '../../random.js';
import { cueOf, signedBucket, type CueBag } from './cues.js';
import type { ScreenedFiller, ScreenedPair } from './screen.js';
import type { TokenizedPage } from './tokens.js';

/** Stands for a rival that there is none of. */
const NO_LOGIT = -8;
/** Only a few rivals are compared with, so that a page of lists costs no more than its length. */
const MOST_RIVALS = 24;

/** Gathers how a claim stands among the others of its page. Stored models depend on each name. */
class Standing {
  readonly #cues: number[] = [];

  get bag(): CueBag {
    return { cues: new Int32Array(this.#cues), naming: 0 };
  }

  add(name: string, a: number | boolean = 0, b: number | boolean = 0, c: number | boolean = 0): void {
    this.#cues.push(cueOf(name, +a, +b, +c));
  }

  /** In two overlapping bins, so that near values share one. */
  addLogit(name: string, logit = NO_LOGIT): void {
    const clipped = Math.max(NO_LOGIT, Math.min(-NO_LOGIT, logit));
    for (const half of [0, 0.5]) this.add(name, 2 * half, Math.floor(clipped / 2 + half));
  }

  addCount(name: string, count: number): void {
    for (const half of [0, 0.5]) this.add(name, 2 * half, Math.floor(Math.log2(0.5 + count) + half));
  }
}

/** Gives, for a claim and one of its keys, the surest others that share that key. */
function rivalry<T extends { logit: number }, Key>(
  surestFirst: readonly T[],
  keysOf: (claim: T) => Key[],
): (claim: T, key: Key) => T[] {
  const byKey = new Map<Key, T[]>();
  for (const claim of surestFirst) {
    for (const key of keysOf(claim)) {
      const sharers = byKey.get(key);
      if (!sharers) byKey.set(key, [claim]);
      else if (sharers.length < MOST_RIVALS) sharers.push(claim);
    }
  }
  return (claim, key) => (byKey.get(key) ?? []).filter((other) => other !== claim);
}

const ranked = <T extends { logit: number }>(claims: readonly T[]): T[] =>
  claims.toSorted((a, b) => b.logit - a.logit);

const expected = (claims: readonly { logit: number }[]): number =>
  sum(claims.map(({ logit }) => sigmoid(logit)));

/** For each wanted pair: how its mentions agree, what else the page offers for its property, and what its list-mates are. */
export function pairStandings(
  { page }: TokenizedPage,
  pairs: readonly ScreenedPair[],
  { properties }: ModelSpec,
  wanted = pairs,
): CueBag[] {
  const mainOf = ({ number }: { number: number }): number => at(page.candidates, number).main;
  const firstOf = ({ candidates }: ScreenedPair): number =>
    candidates.reduce((first, one) => Math.min(first, mainOf(one)), Infinity);
  const listOf = (property: number, sentence: number): number => sentence * properties.length + property;
  const sorted = ranked(pairs);
  const ofProperty = rivalry(sorted, ({ property }) => [property]);
  const ofValue = rivalry(sorted, ({ referent }) => [referent]);
  const ofList = rivalry(sorted, ({ property, candidates }) =>
    candidates.map((one) => listOf(property, mainOf(one))),
  );
  const positionOf = (sentence: number): number => at(page.sentences, sentence).position;
  const length = (page.sentences.at(-1)?.position ?? 0) + 1;
  return wanted.map((pair) => {
    const { property, referent, logit, candidates } = pair;
    const [standing, first, best] = [new Standing(), firstOf(pair), mainOf(at(candidates, 0))];
    const rivals = ofProperty(pair, property);
    const mates = ofList(pair, listOf(property, best));
    const [other] = ofValue(pair, referent);
    standing.addLogit('pair', logit);
    ['mention 0', 'mention 1', 'mention 2'].forEach((name, rank) =>
      standing.addLogit(name, candidates[rank]?.logit),
    );
    standing.addLogit('first mention', candidates.find((one) => mainOf(one) === first)?.logit);
    standing.addLogit('best rival', rivals[0]?.logit);
    standing.addLogit('lead over rival', logit - (rivals[0]?.logit ?? NO_LOGIT));
    standing.addCount('rivals', expected(rivals));
    standing.addCount('rivals ahead', expected(rivals.filter((rival) => rival.logit > logit)));
    standing.addCount('rivals before', expected(rivals.filter((rival) => firstOf(rival) < first)));
    standing.addLogit('other property', other?.logit);
    standing.add('which other', other && other.logit > -2 ? hashText(at(properties, other.property).id) : 0);
    standing.addLogit('best mate', mates[0]?.logit);
    standing.addLogit('middle mate', mates[mates.length >> 1]?.logit);
    standing.addCount('mates', mates.length);
    standing.addCount('mentions', at(page.referents, referent).mentions);
    standing.addCount('length', length);
    standing.addCount('first position', positionOf(first));
    standing.addCount('best position', positionOf(best));
    standing.add('way down', Math.floor((5 * positionOf(first)) / length));
    return standing.bag;
  });
}

/** For each filler: what else could fill its role, who else claims it, and how it agrees with its fact's other fillers. */
export function fillerStandings(
  tokenized: TokenizedPage,
  fillers: readonly ScreenedFiller[],
  { properties }: ModelSpec,
): CueBag[] {
  const { page } = tokenized;
  const factOf = ({ pair }: ScreenedFiller): string => `${pair.property} ${pair.referent}`;
  const rivalsOf = rivalry(ranked(fillers), (one) => [
    `role ${factOf(one)} ${one.role}`,
    `fact ${factOf(one)}`,
    `filler ${one.referent}`,
  ]);
  const sentenceOf = ({ sites }: ScreenedFiller): number => at(sites, 0).sentence;
  const positionOf = (one: ScreenedFiller): number => at(page.sentences, sentenceOf(one)).position;
  const yearOf = (one: ScreenedFiller): number | undefined =>
    tokenized.yearOf(one.referent) ?? tokenized.yearsIn(sentenceOf(one))[0];
  const yearsApart = (a: ScreenedFiller, b: ScreenedFiller): number => {
    const gap = (yearOf(a) ?? NaN) - (yearOf(b) ?? NaN);
    return Number.isNaN(gap) ? 99 : signedBucket(gap);
  };
  return fillers.map((filler) => {
    const { pair, role, referent, logit } = filler;
    const standing = new Standing();
    const rivals = rivalsOf(filler, `role ${factOf(filler)} ${role}`);
    const [rival] = rivals;
    const claims = rivalsOf(filler, `filler ${referent}`);
    const claimed = (name: string, isOwn: boolean, isSameRole: boolean): void =>
      standing.addLogit(
        name,
        claims.find(
          (one) => (one.pair === pair) === isOwn && (one.role === role) === isSameRole && one.pair.logit > -1,
        )?.logit,
      );
    standing.addLogit('filler', logit);
    standing.addLogit('second site', filler.sites[1]?.logit);
    standing.addLogit('its fact', pair.logit);
    standing.add('its property', hashText(at(properties, pair.property).id));
    standing.add('beside value', tokenized.sentencesWith(pair.referent).includes(sentenceOf(filler)));
    standing.addLogit('best filler', rival?.logit);
    standing.addLogit('lead over filler', logit - (rival?.logit ?? NO_LOGIT));
    standing.add('filler rank', bucket(rivals.filter((one) => one.logit > logit).length));
    standing.addCount('fillers', expected(rivals));
    if (rival) {
      standing.add('rival year', rival.logit > logit, yearsApart(filler, rival));
      standing.add('rival place', rival.logit > logit, signedBucket(positionOf(filler) - positionOf(rival)));
    }
    claimed('other role', true, false);
    claimed('other fact', false, true);
    claimed('other fact and role', false, false);
    for (const [other, [best]] of groupBy(rivalsOf(filler, `fact ${factOf(filler)}`), (one) => one.role)) {
      if (other === role || !best || best.logit < -2) continue;
      standing.add('partner year', hashText(other), yearsApart(filler, best));
      standing.add(
        'partner place',
        hashText(other),
        Math.min(5, bucket(Math.abs(positionOf(filler) - positionOf(best)))),
      );
    }
    return standing.bag;
  });
}
