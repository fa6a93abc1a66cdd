import type { Parser } from 'factstream';

/** A SubRip cue has a line of times, and its words follow up to a blank line. */
const CUE = /(?<=--> .*\r?\n)(?:.+(?:\r?\n|$))+/g;

export const subtitles: Parser = ({ text }) =>
  [...text.matchAll(CUE)].map((cue) => ({ text: cue[0], start: cue.index }));
