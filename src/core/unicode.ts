/** No name is longer, and normalizing a run of combining marks takes quadratic time. */
const LONGEST_NAME = 1024;

/** A name or a title in Unicode's composed form. */
export function composed(name: string): string {
  return name.length > LONGEST_NAME ? name : name.normalize();
}

/** What a terminal takes for a colour, a move of the cursor or a link's address. */
// eslint-disable-next-line no-control-regex
export const TERMINAL_CODE = /\x1B(?:\[[0-?]{0,64}[@-~]|\(B|\][^\x07\x1B\n]{0,4096}(?:\x07|\x1B\\))/g;

/** Soft hyphens, zero-width spaces, marks of direction and control characters. Joiners and variation selectors stay, since some scripts need them. */
export const INVISIBLE =
  /(?![\u200C\u200D\p{Variation_Selector}])[\p{Default_Ignorable_Code_Point}\p{Cc}]|(?<=[\p{sc=Latin}\s\d])[\u200C\u200D]/gu;
