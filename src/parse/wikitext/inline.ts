import { decodeHTMLStrict } from 'entities';
import { NOTE_MARK } from '../../core/note-mark.js';
import { INVISIBLE } from '../../core/unicode.js';
import { GAP, NOTHING, stripMarks } from './marks.js';

const EXTERNAL_LINK = /\[(?:https?:|ftp:|mailto:|\/\/)[^\s[\]]*(?: ([^[\]]*))?\]/gi;
const HTML_TAG = /<\/?([a-z][a-z\d]{0,15})(?:[\s/][^<>]*)?>/gi;
const SPACING_TAG = /^(?:br|p|div|li|dd|dt|hr|center)$/i;
/** Stands for a tag until it is known whether that kept two numbers apart. */
const TAG = '\uFDD7';
const POWER = /(?<=\d)<sup>(?=[−-]?\d)/gi;
const BETWEEN_DIGITS = /(?<=\d)[\uFDD5-\uFDD7]+(?=\d)/g;

/** What is left of "(German: {{IPA|…}}; born 1950)" once the template is gone: no words, or a label alone. */
function isLeftover(clause: string): boolean {
  const text = stripMarks(clause).trim();
  return (
    !/[\p{L}\p{N}\p{S}?!]/u.test(text) ||
    (text.length < 60 &&
      /:[ ,]*$|^(?:or|also|lit\.|(?:\p{L}+ )?(?:pronounced|pronunciation))$/iu.test(text)) ||
    /^https?:\S+$/.test(text) ||
    // A sum that came from a template: "(worth $ in 2020)".
    /[$£€]\uFDD5|\uFDD5 in (?:\uFDD5|\d{4})/.test(clause)
  );
}

function tidyBrackets(whole: string, inside: string): string {
  if (inside && !/[\uFDD5\uFDD6]|^[\s;,]|^https?:/.test(inside)) return whole;
  const clauses = inside
    .split(';')
    .filter((clause) => !isLeftover(clause))
    .map((clause) => clause.replace(/^[\s,:\uFDD5\uFDD6]+/, '').trimEnd());
  const space = whole.startsWith(' ') ? ' ' : '';
  return clauses.length ? `${space}(${clauses.join('; ').replace(/,[\uFDD5\uFDD6]?$/, '')})` : '';
}

/** Shortens a run of spaces and dropped markup to at most one of each. */
function squeeze(run: string): string {
  const dropped = [GAP, NOTHING].find((mark) => run.includes(mark)) ?? '';
  return run.includes(' ') ? `${dropped} ` : dropped;
}

/** Removes the remaining markup from marked text, and the punctuation that dropped markup left behind. */
export function tidyInline(marked: string): string {
  let text = marked;
  if (text.includes('['))
    text = text
      .replace(EXTERNAL_LINK, (_link, label?: string) => label ?? NOTHING)
      .replace(NOTE_MARK, NOTHING);
  if (text.includes('<'))
    text = text
      .replace(POWER, '^')
      .replace(HTML_TAG, (_tag, name: string) => (SPACING_TAG.test(name) ? ' ' : TAG));
  return text
    .replace(BETWEEN_DIGITS, '$& ')
    .replaceAll(TAG, '')
    .replace(/__[A-Z]{3,30}__/g, '')
    .replace(/&#?\w{1,32};/g, (entity) => stripMarks(decodeHTMLStrict(entity)))
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(INVISIBLE, '')
    .replace(/[ \uFDD5\uFDD6]{2,}/g, squeeze)
    .replace(/ ?\(([^()]*)\)/g, tidyBrackets)
    .replaceAll(NOTHING, '')
    .replace(/ (\uFDD5?(?:[,;)]|\.(?= |$)))/g, '$1')
    .replace(/[,;](\uFDD5?(?:[,;]|\.(?= |$)))/g, '$1');
}
