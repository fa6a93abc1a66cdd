// Invented biographies, for what the corpora seldom show: lists of terms, attempts, and qualifiers in a later sentence.
import { range } from '../../dist/src/lists.js';
import { Random } from '../../dist/src/random.js';

const list = (text) => text.split(', ');
const [GIVEN, FAMILY] = [
  list('Anna, Karl, Nora, Pedro, Helen, Ivan, Rosa, Felix'),
  list('Brask, Okel, Derr, Lenk, Voss, Marlo, Tessin, Aldane, Quill, Sorvin'),
];
const PLACES = list('Lunsby, Istrel, Saltby, Orla, Norwick, Halden, Corvale, Tarnmouth, Eskby, Windmere');
const TRADES = list(
  'banker, historian, architect, lawyer, painter, judge, publisher, teacher, diplomat, writer, politician, footballer',
);
const DEGREES = list(
  "bachelor's degree, master's degree, doctorate, PhD, Bachelor of Arts, Bachelor of Science, Master of Science, B.A., M.Sc., Ph.D., law degree, medical degree, MBA",
);
const FIELDS = list('physics, history, mathematics, economics, chemistry, philosophy, botany');

const SPANS = [
  'from <P580> to <P582>',
  'from <P580> until <P582>',
  'between <P580> and <P582>',
  'from <P580> to <P582> and from |<P580> to <P582>',
  'from <P580> to <P582>, and again from |<P580> to <P582>',
  'from <P580> until <P582> and again between |<P580> and <P582>',
  'from <P580> to <P582>, from |<P580> to <P582>, and from |<P580> to <P582>',
];
const during = (...openings) => openings.flatMap((opening) => SPANS.map((span) => `${opening} ${span}.`));

/** `<value>` is the fact's value, `<P…>` a qualifier, and `|` starts another fact of that value. `{…}` is no part of it. */
const TOPICS = {
  P69: {
    names: ['University of *', '* University', '* College', '* Institute of Technology'],
    stated: [
      '# studied at <value>. # graduated in <P582> with a <P512>.',
      '# attended <value>. In <P582> # received a <P512> in {field}.',
      '# enrolled at <value> in <P580>. # completed a <P512> there in <P582>.',
      '# went on to <value>. # left with a <P512> in {field}.',
      '# studied {field} at <value>, where # obtained a <P512> in <P582>.',
      '# read {field} at <value>, graduating with a <P512> in <P582>.',
      '# was educated at <value>, where # earned a <P512>.',
      '# took a <P512> in {field} at <value> in <P582>.',
      'In <P582>, # was awarded a <P512> by <value>.',
      '# holds a <P512> from <value>.',
    ],
    unstated: [
      '# applied to {value} but was rejected.',
      '# hoped to study at {value}.',
      '# was offered a place at {value} in {year}, but declined.',
    ],
  },
  P39: {
    names: ['* Assembly', '* Senate', '* City Council', 'Parliament of *'],
    stated: [
      ...during(
        '# served in the <value>',
        '# was a member of the <value>',
        '# sat in the <value>',
        '# belonged to the <value>',
        '# kept a place in the <value>',
        '# spoke for the coast in the <value>',
      ),
      '# entered the <value> in <P580>. # retired in <P582>.',
      '# ran for the <value> in {year} and won.',
    ],
    unstated: [
      '# ran for the {value} in {year} and lost.',
      'In {year} # stood for the {value}, but was defeated.',
      '# was an unsuccessful candidate for the {value} in {year}.',
      '# considered running for the {value}.',
    ],
  },
  P108: {
    names: [
      '* Observatory',
      '* Laboratories',
      '* Museum',
      'Bank of *',
      '* University',
      '* Research Institute',
    ],
    stated: [
      ...during('# worked at <value>', '# was employed by <value>', '# taught at <value>'),
      '# joined <value> in <P580>. # stayed until <P582>.',
      'From <P580> to <P582> # was a researcher at <value>.',
    ],
    unstated: [
      '# turned down a post at {value}.',
      '# applied for a job at {value} in {year}, without success.',
    ],
  },
  P54: {
    names: ['* Rovers', '* United', 'FC *'],
    stated: [...during('# played for <value>'), '# signed for <value> in <P580>. # left the club in <P582>.'],
    unstated: ['# scored twice against {value} in {year}.', 'A move to {value} fell through in {year}.'],
  },
  P26: {
    names: GIVEN.map((given) => `${given} *`),
    stated: [
      '# married <value> in <P580>.',
      'In <P580> # married <value>. They divorced in <P582>.',
      ...during('# was married to <value>').slice(0, 3),
    ],
    unstated: [
      '# worked closely with {value}.',
      '# was briefly engaged to {value}.',
      '# meant to marry {value}, but it was called off.',
    ],
  },
};

function biography(number, random) {
  const given = random.pick(GIVEN);
  const [family, pronoun] = [random.pick(FAMILY), GIVEN.indexOf(given) % 2 ? 'he' : 'she'];
  const places = random.shuffled(PLACES);
  const [sentences, facts] = [[], []];
  let [things, year] = [1, 1850 + Math.floor(110 * random.next())];

  const write = (template, property, name) => {
    const own = [{ subject: 0, property, qualifiers: [] }];
    for (const wording of template.split(/(?<=\.) /)) {
      const sentence = { text: '', spans: [] };
      for (const [piece, bracket, slot] of wording.matchAll(/([<{])(\w+)[>}]|[#|@]|[^<{#|@]+/g)) {
        if (piece === '|') own.push({ ...own[0], qualifiers: [] });
        const start = sentence.text.length;
        const short = random.chance(0.3)
          ? family
          : start
            ? pronoun
            : pronoun[0].toUpperCase() + pronoun.slice(1);
        const fillers = { value: name, field: random.pick(FIELDS), P512: random.pick(DEGREES) };
        const plain = { '|': '', '#': short, '@': `${given} ${family}` }[piece] ?? piece;
        sentence.text += slot ? (fillers[slot] ?? (year += 1 + Math.floor(5 * random.next()))) : plain;
        if (piece === '@') sentence.spans.push({ start, end: sentence.text.length, thing: 0 });
        if (bracket !== '<') continue;
        sentence.spans.push({ start, end: sentence.text.length, thing: things });
        if (slot === 'value') own[0].value = things++;
        else own.at(-1).qualifiers.push({ property: slot, value: things++ });
      }
      sentences.push(sentence);
    }
    facts.push(...own.filter(({ value }) => value));
  };

  write(`@ (born <value>) is a noted ${random.pick(TRADES)}.`, 'P569', String(year));
  year += 17;
  for (const [property, { names, stated, unstated }] of Object.entries(TOPICS))
    while (random.chance(0.45) && places.length)
      write(
        random.pick(random.chance(0.25) ? unstated : stated),
        property,
        random.pick(names).replace('*', places.pop()),
      );
  return { id: `biography ${number}`, title: `${given} ${family}`, sentences, facts };
}

export function biographies(count) {
  const random = new Random(0);
  return range(count).map((i) => ({
    text: biography(i, random),
    properties: Object.keys(TOPICS),
    asArticle: i % 2 === 0,
  }));
}
