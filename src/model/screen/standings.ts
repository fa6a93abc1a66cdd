import type { ModelSpec } from '../../../schemas/model.js';
import { timeParts } from '../../facts/time.js';
import { at, groupBy, sum } from '../../lists.js';
import { sigmoid } from '../estimator/logistic.js';
import { bucket } from '../features.js';
import { hashText } from '../random.js';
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
function rivalry<T extends { logit: number }>(
  claims: readonly T[],
  keysOf: (claim: T) => string[],
): (claim: T, key: string) => T[] {
  const sorted = claims.toSorted((a, b) => b.logit - a.logit);
  const byKey = groupBy(
    sorted.flatMap((claim) => keysOf(claim).map((key) => ({ claim, key }))),
    ({ key }) => key,
  );
  return (claim, key) =>
    (byKey.get(key) ?? [])
      .slice(0, MOST_RIVALS)
      .flatMap((other) => (other.claim === claim ? [] : [other.claim]));
}

const expected = (claims: readonly { logit: number }[]): number =>
  sum(claims.map(({ logit }) => sigmoid(logit)));

/** For each pair: how its mentions agree, what else the page offers for its property, and what its list-mates are. */
export function pairStandings(
  { page }: TokenizedPage,
  pairs: readonly ScreenedPair[],
  { properties }: ModelSpec,
): CueBag[] {
  const mainOf = ({ number }: { number: number }): number => at(page.candidates, number).main;
  const firstOf = ({ candidates }: ScreenedPair): number => Math.min(...candidates.map(mainOf));
  const rivalsOf = rivalry(pairs, ({ property, referent, candidates }) => [
    `property ${property}`,
    `value ${referent}`,
    ...candidates.map((one) => `list ${property} ${mainOf(one)}`),
  ]);
  const positionOf = (sentence: number): number => at(page.sentences, sentence).position;
  const length = (page.sentences.at(-1)?.position ?? 0) + 1;
  return pairs.map((pair) => {
    const { property, referent, logit, candidates } = pair;
    const [standing, first, best] = [new Standing(), firstOf(pair), mainOf(at(candidates, 0))];
    const rivals = rivalsOf(pair, `property ${property}`);
    const mates = rivalsOf(pair, `list ${property} ${best}`);
    const [other] = rivalsOf(pair, `value ${referent}`);
    standing.addLogit('pair', logit);
    for (const rank of [0, 1, 2]) standing.addLogit(`mention ${rank}`, candidates[rank]?.logit);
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
  { page, sites }: TokenizedPage,
  fillers: readonly ScreenedFiller[],
  { properties }: ModelSpec,
): CueBag[] {
  const factOf = ({ pair }: ScreenedFiller): string => `${pair.property} ${pair.referent}`;
  const rivalsOf = rivalry(fillers, (one) => [
    `role ${factOf(one)} ${one.role}`,
    `fact ${factOf(one)}`,
    `filler ${one.referent}`,
  ]);
  const sentenceOf = ({ sites }: ScreenedFiller): number => at(sites, 0).sentence;
  const positionOf = (one: ScreenedFiller): number => at(page.sentences, sentenceOf(one)).position;
  const yearOf = (one: ScreenedFiller): number | undefined =>
    [one, ...at(page.sentences, sentenceOf(one)).mentions]
      .map(({ referent }) => at(page.referents, referent).value)
      .flatMap((value) => (value.type === 'time' ? timeParts(value).year : []))[0];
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
    standing.add(
      'beside value',
      at(sites, pair.referent).some(({ sentence }) => sentence === sentenceOf(filler)),
    );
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
