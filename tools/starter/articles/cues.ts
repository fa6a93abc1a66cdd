/**
 * Of the sentences that mention a statement's value, these pick the ones that probably state it. They only choose
 * among distant labels, and the reader never sees them. `§` stands for the mention.
 */
export interface Cue {
  /** The first sentence that matches is taught. */
  first: RegExp;
  /** So is any other that matches this, close to the mention. */
  again?: RegExp;
  unless?: RegExp;
}

const BORN = /\b(?:born|birth|native of)\b.*§|§(?:-born| native)/i;
const DIED = /\b(?:died|death|dead|killed)\b/i;
const FORMED = /\b(?:form(?:ed|ing|ation)|found(?:ed|ing)|established|originat\w+)\b/i;
const STUDIED =
  /\b(?:graduat|attend|degree|earn(?:ed|ing)|stud(?:ied|ent|ying|ies)|enroll|alumn|alma mater|educated|transferr|bachelor|master's|doctorate|[BMJ]\.[ASD]\.)/i;
const MARRIED = /\b(?:marri|wife|husband|wed(?:ded|ding)?\b|divorc|widow)/i;
const PARTY = /(?:member of the|\bas an?|^An?|\bis an?|joined the|switched to the) §(?! \p{Lu})/u;
const LINE_UP =
  /\b(?:line-?up|consist|compris|(?:founding|original|new|permanent|full-time|official) member|recruit|hired|replac|join(?:ed|ing) (?:the (?:band|group)|as|in|on)|(?:formed|founded)\b.* by)/i;
const PLAYER =
  /\b(?:members?|join|form(?:ed|ing)|found(?:ed|er|ing)|add(?:ed|ition)|(?:guitar|bass|vocal|keyboard|percussion|violin|cell|saxophon|pian|instrumental)ists?|drummer|singer|front(?:man|woman)|vocals|drums|bass|guitar|keyboards|left the|quit|depart)/i;
const STYLE =
  /\b(?:genres?|styles?|(?:described|categori[sz]ed|classified|label+ed|characteri[sz]ed|regarded|considered) as|§ (?:band|group|duo|trio|act|sound|artist|singer|musician))/i;
const SERVED = /\b(?:serv(?:ed|ing|es|ice)|enlist|commissioned|veteran|deploy|drafted|active duty|tours? )/i;

const PREDECESSOR =
  /\b(?:succe(?:ed|ssor)|predecessor|replac|incumbent|defeat|unseat|beat|retir|resign|vaca|held by|represented by|death|died|not (?:to )?(?:seek|run)|term.limit|stepp|gave up)/i;
const SUCCESSOR =
  /\b(?:(?:succeeded|replaced|defeated|unseated|won) by|los[ti]\w*\b.* to|successor)\b.*§|§.*\b(?:succeed|replac)/i;
const LOSS = /\b(?:los[ti]\w*\b.* to|defeated by) [^.,]*§/;

const either = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'iu');

export const CUES: Record<string, Cue> = {
  P19: { first: BORN, again: BORN },
  P20: { first: /\b(?:died|death|dead|killed)\b.*§/i, again: /\bdied\b.* in §/ },
  P26: { first: MARRIED, again: /\b(?:married(?: to)?|wife,?|husband,?) (?:\w+ ){0,3}§/ },
  P39: {
    first:
      /\b(?:serv|elect|member|represent|appoint|sworn|seat|terms?\b|since|won|became|named|chosen|is the|was (?:the|an?) )/i,
    again: /(?:served|serving|member|elected|appointed) (?:\w+ ){0,2}(?:in|as|of|to) (?:the |an? )?§/,
    unless:
      /^(?!.*\b(?:won|winning|was (?:first )?elected|served|serving|since)\b).*\b(?:ran|run|running|candida\w+|bid|campaign|nominee)\b.* (?:for|to represent)\b.*§/,
  },
  P69: {
    first: either(STUDIED, /\b(?:receiv|obtain|complet|holds|went (?:on )?to)/),
    again: /\b(?:graduated|degree|attended)\b.*§/,
  },
  P102: {
    first: either(PARTY, /\b(?:won|for|in) the § (?:primary|nomination)|\b(?:is|was) (?:the|an?) (?:\w+ )?§/),
    again: PARTY,
  },
  P136: {
    first: either(
      STYLE,
      /\b(?:sound|music|elements|fus(?:ion|ed|ing)|blend|incorporat|combin|mix|pioneer|scene|movement|rooted)/,
    ),
    again: STYLE,
  },
  P241: {
    first: either(SERVED, /\b(?:join|officer|retired|rank)/),
    again: /(?:served in|enlisted in|joined) the §/,
  },
  P264: {
    first:
      /\b(?:sign(?:ed|ing|s)?\b|label|releas|contract|deal\b|issued|record(?:ed|ing)|dropped|albums?\b|(?:moved|switched) to)/i,
    again: /\bsign(?:ed|ing)\b.*(?:with|to|by) §|(?:contract|deal) with §/,
  },
  P410: {
    first: either(SERVED, /\b(?:rank|retir|promot|discharg|army|navy|air force|marine|guard)/),
    again: /rank of §/,
  },
  P463: {
    first: either(LINE_UP, PLAYER, /\b(?:band|group|duo|trio|supergroup)\b/),
    again: /(?:member of|joined|formed|founded) (?:the )?§/,
  },
  P527: { first: either(LINE_UP, PLAYER), again: LINE_UP },
  P569: { first: BORN, again: BORN },
  P570: { first: DIED, again: /\bdied\b/ },
  P571: { first: either(FORMED, /\b(?:form|start(?:ed)?|began|created|together)\b/), again: FORMED },
  P607: { first: either(SERVED, /\b(?:fought|combat|during)\b/) },
  P740: {
    first: either(FORMED, /\b(?:started|began|(?:band|group|duo) from|based)\b/),
    again: /\b(?:formed|founded)\b.{0,30} in §/,
  },
  P1365: {
    first: PREDECESSOR,
    again: /\b(?:succeed(?:ed|ing)?|replac(?:ed?|ing)|unseat\w*|defeat\w* .*incumbent) (?!by)[^,]{0,50}§/,
    unless: LOSS,
  },
  P1366: { first: SUCCESSOR },
};

export interface RoleCue {
  /** How many sentences from the value a qualifier may stand, if its own sentence has the words. */
  reach: number;
  words: RegExp;
  unless?: RegExp;
}

export const ROLE_CUES: Record<string, RoleCue> = {
  P580: {
    reach: 2,
    words:
      /(?:since|from) §|\b(?:sworn|(?:took|taking|assumed) office|elected|appointed|special election|married|enlisted|joined)/i,
    unless: /(?:until|\d to) §/,
  },
  P582: {
    reach: 2,
    words: /(?:until|to|through) §|\b(?:resign|retir|left|stepped down|divorc|discharged|died)/i,
    unless: /(?:since|from) §/,
  },
  P1365: { reach: 6, words: PREDECESSOR, unless: LOSS },
  P1366: { reach: 6, words: SUCCESSOR },
  P768: { reach: 2, words: /\b(?:represent|elect|serv|seat|won)/i },
  P512: { reach: 1, words: /§/ },
};
