const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(' '));

/** Abbreviations that seldom end a sentence, in their usual letter case: "Rep." is one, but "rep." and "sat." are not. */
const ABBREVIATIONS = wordSet(
  'Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Rev Fr Msgr Hon Rt St Sts Ste Mt Mts Ft Pt Jr Sr Esq Pres Gov Sen Sens ' +
    'Rep Reps Sec Amb Atty Supt Gen Maj Col Lt Lieut Capt Cpt Cmdr Cdr Adm Brig Sgt Cpl Pvt Pfc Spc Ret Inc Ltd ' +
    'Co Corp Bros Dept Univ Assn Assoc Ave Blvd Rd Hwy No Nos Vol Vols Op Fig Ch Art Res Con Amdt Stat Pub Ed ' +
    'Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Ala Ariz Calif Colo Conn Fla Ga Ill Ind Kan Ky La Md Mass ' +
    'Mich Minn Miss Mo Neb Nev Okla Ore Pa Tenn Tex Va Vt Wash Wis Wm Chas Thos Geo Jas Vs ' +
    'no nos vol vols op pp ca cf fl vs viz al etc approx est esp feat ft lit ed eds trans aka sq lb lbs oz',
);

/** Capitalised only at the start of a sentence, so they show where "in the U.S. He left" ends one. */
const OPENERS = wordSet(
  'He She It They We His Her Its Their Our The This That These Those There An In On At As By For From With Of ' +
    'After Before During Since Until When While Although Though However But If Both Some Many Most Other ' +
    'Later Then Also Following Upon Despite According Because Under Over Between Throughout Prior Among Once',
);

const CANDIDATE = /[.!?…]["'”’»)\]]{0,3} |[。！？]/g;
const LAST_WORD = /[\p{L}\p{N}.'’]*$/u;
const NEXT_WORD = /^(["'“‘«([¿¡]{0,3})([\p{L}\p{N}$£€]+)(.?)/u;
const INITIALS = /^(?:\p{L}|(?:\p{L}{1,4}\.)+\p{L}{1,2}|(?:\p{Lu}\p{Ll}{0,3}\.)+\p{Lu}\p{Ll}{0,3})$/u;
const WINDOW = 24;

function endsSentence(text: string, stop: number, next: number): boolean {
  const [, opening = '', word = '', following] = NEXT_WORD.exec(text.slice(next, next + WINDOW)) ?? [];
  if (!word) return /^["“]/.test(text.charAt(next));
  if (/^\p{Ll}/u.test(word) && !/\p{Lu}/u.test(word)) return false;
  const opens = !opening.includes('(') && (OPENERS.has(word) || (word === 'A' && following === ' '));
  const quoted = next - stop > 2;
  if (text[stop] !== '.') return opens || (!opening.includes('(') && !quoted && text[stop] !== '…');
  if (text[stop - 1] === '.' || text[stop - 1] === ' ') return opens;

  const before = text.slice(Math.max(0, stop - WINDOW), stop);
  const last = LAST_WORD.exec(before)?.[0] ?? '';
  if (/^(?:v|vs|e\.g|i\.e|cf|feat|Mr|Mrs|Dr)$/.test(last)) return false;
  if (/^(?:Ph|Sc|Litt|LL|Th)$/.test(last) && /^[BDM]$/.test(word)) return false;
  if (/(?:\d [a-z]|°[CF]|War I|&[A-Z])$/.test(before)) return true;
  const isInCapitals = /^\p{Lu}{2,}$/u.test(word) && last === last.toUpperCase();
  const usual = isInCapitals ? last.charAt(0) + last.slice(1).toLowerCase() : last;
  if (!ABBREVIATIONS.has(usual) && !INITIALS.test(last)) return true;
  return opens || (quoted && text[stop + 1] !== ')' && !opening.includes('('));
}

/** The places where a sentence may start in single-spaced English text, in order, apart from the first. */
export function* sentenceStarts(text: string): Generator<number> {
  for (const { 0: mark, index } of text.matchAll(CANDIDATE)) {
    const next = index + mark.length;
    if (!mark.endsWith(' ') || endsSentence(text, index, next)) yield next;
  }
}
