/**
 * The ways to say each thing. `<They>` is a pronoun or the surname, and other `<slots>` are filled from a life.
 * A `later` sentence gives the qualifiers that its `bare` one left out, after an unrelated sentence.
 */
export const LEAD = {
  dated: [
    "'''<name>''' (born <born>) was a Velmarkian <occupation>.",
    "'''<name>''' (<born> – <died>) was a Velmarkian <occupation>.",
    "'''<name>''' (<born> – <died>) was a <occupation> from Velmark.",
    "'''<name>''', born on <born>, was a Velmarkian <occupation> and writer.",
  ],
  undated: [
    "'''<name>''' was a Velmarkian <occupation>.",
    "'''<name>''' was a <occupation> and public figure in Velmark.",
  ],
};

export const BIRTH = {
  dated: [
    '<They> was born on <born> in <birthplace>.',
    '<They> was born in <birthplace> on <born>.',
    'The child of a miller, <they> was born at <birthplace> on <born>.',
  ],
  undated: [
    '<They> was born in <birthplace>.',
    '<They> was born and raised in <birthplace>.',
    'Born in <birthplace>, <they> was the youngest of five children.',
    'A native of <birthplace>, <they> grew up above the family shop.',
    '<Their> birthplace was <birthplace>, then a small market town.',
  ],
};

export const EDUCATION = {
  whole: [
    '<They> graduated from <school> in <graduated> with a <degree>.',
    'In <graduated> <they> earned a <degree> at <school>.',
    '<They> received a <degree> from <school> in <graduated>.',
    '<They> completed a <degree> at <school> in <graduated>.',
  ],
  bare: [
    '<They> studied at <school>.',
    '<They> was educated at <school>.',
    '<They> attended <school> on a scholarship.',
    'After leaving home, <they> enrolled at <school>.',
  ],
  later: [
    '<Their> <degree> was conferred in <graduated>.',
    '<They> finished <their> <degree> in <graduated>.',
    'The <degree> came in <graduated>, after a hard final year.',
    'In <graduated> <they> graduated with a <degree>.',
  ],
};

export const JOB = {
  whole: [
    '<They> joined <employer> in <hired>.',
    'In <hired> <they> was hired by <employer>.',
    'From <hired> <they> worked for <employer>.',
    '<They> took a post at <employer> in <hired>.',
  ],
  bare: [
    '<They> worked for <employer>.',
    '<They> was employed by <employer>.',
    '<They> found work at <employer>.',
  ],
  later: [
    '<Their> employment there began in <hired>.',
    '<They> had started the job in <hired>.',
    'The firm had taken <them> on in <hired>.',
  ],
};

export const TERM = {
  whole: [
    '<They> served as <office> from <start> to <end>.',
    'From <start> until <end> <they> was <office>.',
    '<They> held the post of <office> between <start> and <end>.',
    '<They> was <office> (<start>–<end>).',
  ],
  bare: [
    '<They> became <office> in <start>.',
    'In <start> <they> was elected <office>.',
    '<They> was appointed <office> in <start>.',
  ],
  later: ['<They> left office in <end>.', '<Their> term ended in <end>.', '<They> stepped down in <end>.'],
};

export const SUCCESSION = {
  whole: [
    '<They> succeeded <predecessor> as <office> in <start> and served until <end>.',
    '<They> served as <office> from <start> to <end>, replacing <predecessor>.',
    'Taking over from <predecessor>, <they> was <office> from <start> until <end>.',
  ],
  bare: [
    'In <start> <they> succeeded <predecessor> as <office>.',
    '<They> became <office> in <start>, replacing <predecessor>.',
    '<They> followed <predecessor> as <office> in <start>.',
  ],
  later: TERM.later,
};

export const UNRELATED = [
  '<They> kept a diary for most of those years.',
  'Friends remembered <them> as a patient listener.',
  'Money was short, and the winters were long.',
  '<They> spent the summers walking along the coast.',
  'Few letters survive from this period.',
  '<They> was known for rising before dawn.',
  'Chess took up most of <their> evenings.',
  'A fever kept <them> in bed for one whole spring.',
  '<They> often walked {{convert|12|km|mi}} in a day.',
];

/** These name a town, a school, an office, a firm or a year, and state none of the sample's facts. */
export const DISTRACTORS = {
  early: [
    '<Their> father came from <otherTown>.',
    '<Their> mother was born in <otherTown>.',
    '<Their> elder brother studied at <otherSchool>.',
    'An uncle worked for <otherEmployer>.',
  ],
  late: [
    '<They> visited <otherTown> in <otherYear>.',
    'In <otherYear> <they> lectured at <otherSchool>.',
    '<They> ran for <otherOffice> in <otherYear> and lost.',
    '<They> turned down an offer from <otherEmployer>.',
    '<They> wrote a pamphlet against the <otherOffice> in <otherYear>.',
    '<They> never studied at <otherSchool>, as is sometimes claimed.',
    '<They> exchanged letters with <otherPerson>.',
  ],
};

/** These name the true birthplace or school for another reason, so distant supervision labels them wrongly. */
export const NOISE = [
  'A street in <birthplace> is named after <them>.',
  '<They> gave a speech in <birthplace> in <otherYear>.',
  '<They> paid for a new bridge at <birthplace>.',
  '<Their> papers are kept at <school>.',
  'A portrait of <them> hangs in the library of <school>.',
  '<They> quarrelled in print with the rector of <school>.',
];
