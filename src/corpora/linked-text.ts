import type { Entity } from '../../schemas/entity.js';
import type { Prose } from '../../schemas/prose.js';
import type { Value } from '../../schemas/value.js';
import { valueKey } from '../facts/identity.js';
import { asideViews } from '../labeling/asides.js';
import { findCandidates } from '../labeling/candidates.js';
import { viewsOf, type View } from '../labeling/views.js';
import { linkPage } from '../linking/link-page.js';
import { localValue, type LinkedPage, type Mention, type NamedEntity } from '../linking/linked-page.js';
import { withoutOverlaps } from '../linking/scan.js';
import { at, groupBy } from '../lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../ports/knowledge-base.js';
import type { Span } from '../text/span.js';
import { findTimes } from '../text/times.js';
import type { AnnotatedText } from './annotated-text.js';

/** An annotated text as the model reads it. */
export interface LinkedText {
  text: AnnotatedText;
  views: View[];
  /** By thing: what its mentions were taken for. One that was not found has none. */
  values: Map<number, Value>;
}

const PRONOUN = /\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|It|Its|They)\b/g;

/** Whether two spans have at least half of their joint length in common. */
function coincide(a: Span, b: Span): boolean {
  return (
    2 * (Math.min(a.end, b.end) - Math.max(a.start, b.start)) >=
    Math.max(a.end, b.end) - Math.min(a.start, b.start)
  );
}

const pageOf = ({ id }: AnnotatedText): { source: string; pageId: string } => ({
  source: 'corpus',
  pageId: id,
});

/** Each thing as a date, if it is one, and else as a name of its own. */
function annotatedValues(text: AnnotatedText): Map<number, Value> {
  const spans = text.sentences.flatMap(({ text, spans }) =>
    spans.map((span) => ({ ...span, sentence: text })),
  );
  return new Map(
    [...groupBy(spans, ({ thing }) => thing)].map(([thing, own]) => {
      const first = at(own, 0);
      const label = first.sentence.slice(first.start, first.end);
      const time = [
        ...findTimes(first.sentence).filter((found) => coincide(found, first)),
        ...(/^\d{4}$/.test(label) ? findTimes(`in ${label}`) : []),
      ];
      return [thing, time[0]?.value ?? { ...localValue(pageOf(text), `${thing} ${label}`), label }];
    }),
  );
}

const mentionsOf = (
  spans: readonly (Span & { thing: number })[],
  values: ReadonlyMap<number, Value>,
): Mention[] =>
  spans.flatMap(({ start, end, thing }) =>
    values.has(thing) ? [{ start, end, value: values.get(thing)! }] : [],
  );

/** With the annotator's spans and classes, and a view of the whole text for each thing. */
export function withGivenSpans(text: AnnotatedText): LinkedText {
  const values = annotatedValues(text);
  const sentences = text.sentences.map(({ text, spans }) => {
    const longestFirst = spans.toSorted((a, b) => b.end - b.start - (a.end - a.start));
    return { text, section: '', mentions: withoutOverlaps(text, mentionsOf(longestFirst, values)) };
  });
  const classes = new Map([...values].map(([thing, value]) => [valueKey(value), text.classes?.[thing]]));
  const views = [...values.values()].flatMap((value): View[] => {
    if (value.type !== 'entity') return [];
    const subject = value as NamedEntity;
    const page = findCandidates({
      subject,
      subjectImplied: true,
      sentences,
      entities: new Map<string, Entity>(),
    });
    for (const referent of page.referents)
      referent.types = [classes.get(valueKey(referent.value)) ?? []].flat();
    return [{ subject, candidates: { ...page, aside: true }, misread: [] }];
  });
  return { text, views, values };
}

interface Finding {
  /** Read it as a page on its title, and not as a text with no subject. */
  asArticle?: boolean;
  /** Add the annotator's spans that were missed, as links would: for training, never for a test. */
  withMissed?: boolean;
}

/** With the spans that the stream's own linker finds. A pronoun that the text alone can't resolve is a thing too. */
export async function withFoundSpans(
  text: AnnotatedText,
  { asArticle, withMissed }: Finding = {},
): Promise<LinkedText & { page: { linked: LinkedPage; views: View[] } }> {
  const prose: Prose = {
    v: 1,
    format: asArticle ? 'wikitext' : 'text',
    sentences: text.sentences.map(({ text }) => ({ text, section: '', paragraph: 0, links: [], bold: [] })),
  };
  const found = await linkPage({ ...pageOf(text), title: text.title }, prose, EMPTY_KNOWLEDGE_BASE);
  const sentences = found.sentences.map((sentence) => {
    const pronouns = [...sentence.text.matchAll(PRONOUN)].map(({ 0: word, index: start }): Mention => {
      const label = /^(?:he|his)$/i.test(word) ? 'he' : /^(?:she|her)$/i.test(word) ? 'she' : 'it';
      return { start, end: start + word.length, value: localValue(pageOf(text), label) };
    });
    return {
      ...sentence,
      mentions: withoutOverlaps(sentence.text, [...sentence.mentions, ...(asArticle ? [] : pronouns)]),
    };
  });

  const values = new Map<number, Value>();
  text.sentences.forEach(({ spans }, i) => {
    for (const span of spans) {
      const mention = at(sentences, i).mentions.find((other) => coincide(other, span));
      if (mention && !values.has(span.thing)) values.set(span.thing, mention.value);
    }
  });
  if (withMissed) {
    const missed = new Map([...annotatedValues(text)].filter(([thing]) => !values.has(thing)));
    for (const [i, sentence] of sentences.entries())
      sentence.mentions = withoutOverlaps(sentence.text, [
        ...sentence.mentions,
        ...mentionsOf(at(text.sentences, i).spans, missed),
      ]);
    for (const [thing, value] of missed) values.set(thing, value);
  }
  const linked: LinkedPage = { ...found, sentences };
  const views = viewsOf(linked);
  return { text, views: [...views, ...asideViews(linked)], values, page: { linked, views } };
}
