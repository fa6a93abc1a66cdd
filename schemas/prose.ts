import { z } from 'zod';
import { TimeValue } from './value.js';

const span = { start: z.int(), end: z.int() };

export const Citation = z.object({ text: z.string(), url: z.string().optional() });
export type Citation = z.infer<typeof Citation>;

/** Offsets are UTF-16 positions in the sentence's text, end-exclusive. */
export const Sentence = z.object({
  text: z.string(),
  /** The nearest heading above; empty in the lead. */
  section: z.string(),
  /** Counts paragraphs from the top of the page. */
  paragraph: z.int(),
  /** A wikilink has its target's normalised `title`; a mention given with plain text has an item `id`. */
  links: z.array(z.object({ ...span, title: z.string().optional(), id: z.string().optional() })),
  /** Bold spans, in which a lead names its subject. */
  bold: z.array(z.object(span)),
  /** An unknown template stood in mid-sentence, so words may be missing. */
  incomplete: z.literal(true).optional(),
  /** Those of the page's that follow it or stand in it, by number. */
  citations: z.array(z.int()).optional(),
  /** Its dates that count from the document's own, such as "on Monday". */
  relativeDates: z.array(z.object({ ...span, value: TimeValue })).optional(),
  /** Where each unbroken run of its characters starts: in it, and in the text as it was given. Wikitext has none. */
  origins: z.array(z.tuple([z.int(), z.int()])).optional(),
});
export type Sentence = z.infer<typeof Sentence>;

/** All that extraction needs of a revision. It is stored with the page, so that a new model can read it again. */
export const Prose = z.object({
  v: z.literal(1),
  format: z.enum(['wikitext', 'text']),
  /** The item that the revision named as its subject, if it did. */
  subject: z.string().optional(),
  subjectAsOf: z.string().optional(),
  /** The document's date. */
  writtenOn: z.string().optional(),
  sentences: z.array(Sentence),
  citations: z.array(Citation).optional(),
  /** The paragraphs that were left out for not being English, and the language of the longest. */
  unread: z.object({ language: z.string(), paragraphs: z.int() }).optional(),
});
export type Prose = z.infer<typeof Prose>;
