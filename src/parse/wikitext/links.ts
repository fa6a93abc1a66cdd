import { decodeHTMLStrict } from 'entities';
import { byText } from '../../core/memo.js';
import { LINK, LINK_END, NOTHING, stripMarks, TARGET } from './marks.js';
import { isFurtherReading } from './topics.js';

/** MediaWiki's limit is 255 bytes; a fragment may follow. */
const MAX_TARGET_LENGTH = 1000;

const EMBEDDED =
  /^(?:file|image|category|datei|bild|kategorie|fichier|catégorie|archivo|imagen|categor[ií]a|ficheiro|immagine|bestand|categorie|plik|kategori[ae]?|файл|категория|ファイル|画像) ?:/i;
/** A file under the namespace of any other language. */
const MEDIA = /^[^:]+:.+\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gva]|webm|mp3|wav|pdf|djvu)$/i;
const LANGUAGE = /^(?:[a-z]{2,3}(?:-[a-z]+){0,2}|simple):/;
const NOT_AN_ARTICLE =
  /^(?:(?:user|wikipedia|template|help|portal|draft|module|mediawiki)(?: talk)?|talk|special|media|wp|wikt|wiktionary|wiki(?:source|quote|books|news|species|data|voyage|versity)|commons|meta|[bcdmnqsv]) ?:/i;

function decodePercents(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}

/** The title of the page that a link's target names, as MediaWiki spells it. */
export function normalizeTitle(target: string): string {
  const [page = ''] = decodeHTMLStrict(decodePercents(target)).split('#');
  const title = page
    .replace(/[\u200E\u200F\u202A-\u202E]/g, '')
    .replace(/[\s_]+/g, ' ')
    .trim()
    .normalize('NFC');
  const [first = ''] = title;
  const capital = first.toUpperCase();
  // "ß" has no capital of one letter, and stays.
  return (capital.length === first.length ? capital : first) + title.slice(first.length);
}

/** What a link's target names. Only an article has a `title`, and a file, a category or a translation is not shown. */
const readTarget = byText((written) => {
  const escaped = written.startsWith(':');
  const target = (escaped ? written.slice(1) : written).trim().replace(/^(?:w:)?(?:en:)?/, '');
  const embeds = EMBEDDED.test(target) || (MEDIA.test(target) && !NOT_AN_ARTICLE.test(target));
  const title = normalizeTitle(target);
  const isArticle =
    !embeds && !LANGUAGE.test(target) && !NOT_AN_ARTICLE.test(target) && !/[<>[\]{}|]/.test(title);
  return {
    target,
    title: isArticle ? title : '',
    isEmbedded: !escaped && embeds,
    isForeign: !escaped && LANGUAGE.test(target),
  };
});

/** Renders wikilinks as marked text, and keeps the titles that the marks refer to. */
export class Links {
  readonly titles: string[] = [];

  render(rawTarget: string, rawLabel?: string, trail = ''): string {
    const written = stripMarks(rawTarget).trim();
    if (written.length > MAX_TARGET_LENGTH) return NOTHING;
    const { target, title, isEmbedded, isForeign } = readTarget(written);
    if (isEmbedded || (isForeign && rawLabel === undefined)) return NOTHING + trail;

    // An empty label is the pipe trick: [[Tide (journal)|]] reads "Tide".
    const shown = rawLabel === '' ? target.replace(/ \([^()]*\)$/, '') : (rawLabel ?? target);
    const label = shown.replaceAll('\n', ' ') + trail;
    if (!title || label.includes(LINK)) return label;
    if (rawLabel && isFurtherReading(stripMarks(label), title, /(?<!&)#/.test(target))) return label;
    return `${LINK}${label}${TARGET}${this.titles.push(title) - 1}${LINK_END}`;
  }
}
