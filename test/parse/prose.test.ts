import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Prose, type Sentence } from '../../schemas/prose.js';
import { MAX_TEXT_BYTES, type GivenMention, Revision } from '../../schemas/revision.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import { readProse } from '../../src/parse/prose.js';
import { MAX_SENTENCE_LENGTH } from '../../src/parse/sentences.js';
import { MAX_NESTING } from '../../src/parse/wikitext/expand.js';

const page = { source: 'test', pageId: 1, revisionId: 1, timestamp: '2024-01-01T00:00:00.000Z' };
const wiki = (text: string) => readProse(Revision.parse({ ...page, text })).sentences;
const plain = (text: string, mentions?: GivenMention[]) =>
  readProse(Revision.parse({ ...page, text, format: 'text', mentions })).sentences;
const texts = (sentences: Sentence[]) => sentences.map(({ text }) => text);
const links = (sentences: Sentence[]) =>
  sentences.flatMap(({ text, links }) =>
    links.map(({ start, end, title, id }) => [text.slice(start, end), title ?? id]),
  );
const bold = (sentences: Sentence[]) =>
  sentences.flatMap(({ text, bold }) => bold.map(({ start, end }) => text.slice(start, end)));

describe('wikitext', () => {
  test('gives each sentence its spans, section and paragraph', () => {
    const text =
      "'''Runa Holm''' is a [[poet]].\n\n== ''Early'' life ==\nShe grew up in\n[[Lunsby|a port]]. She left.";
    expect(wiki(text)).toEqual([
      {
        text: 'Runa Holm is a poet.',
        section: '',
        paragraph: 0,
        links: [{ start: 15, end: 19, title: 'Poet' }],
        bold: [{ start: 0, end: 9 }],
      },
      {
        text: 'She grew up in a port.',
        section: 'Early life',
        paragraph: 1,
        links: [{ start: 15, end: 21, title: 'Lunsby' }],
        bold: [],
      },
      { text: 'She left.', section: 'Early life', paragraph: 1, links: [], bold: [] },
    ]);
  });

  test.each([
    ['It is {{cvt|85|m|ft}} tall and has {{formatnum:1900}} steps.', 'It is 85 m tall and has 1,900 steps.'],
    ['It is {{convert|5|to|7|km|mi}} or {{convert|6|ft|2|in|m}}.', 'It is 5 to 7 km or 6 ft 2 in.'],
    ["'''Piet Roos''' ({{IPAc-en|r|{|s}}; born 1931) is a judge.", 'Piet Roos (born 1931) is a judge.'],
    ['Piet (Dutch: {{IPA|pit}}, {{respell|PEET}}) is a judge.', 'Piet is a judge.'],
    [
      'Piet (born {{OldStyleDate|9 April|1880|28 March}}) was a judge.',
      'Piet (born 9 April 1880) was a judge.',
    ],
    ['He was born {{birth date and age|mf=yes|1931|02|3}}.', 'He was born February 3, 1931.'],
    [
      '{{As of|2019|5}}, it was {{nowrap|1=very old}}{{snd}}{{lang|de|uralt}}.',
      'As of May 2019, it was very old – uralt.',
    ],
    ['It cost $5 (${{Inflation|US|5|1900}} today).', 'It cost $5.'],
    ['[[File:Pier.jpg|thumb|90px|alt=A pier|A pier at [[Lunsby]]]] Lunsby is a town.', 'Lunsby is a town.'],
    [
      '[[Image:Pier.png|by [https://example.org Roos]]][[Kuva:Pier.jpg|pienoiskuva]]It is a town.',
      'It is a town.',
    ],
    ["{{Infobox ship\n| name = ''Auk'\n}}\n\n'''''Auk''''' was a tug.", 'Auk was a tug.'],
    ["''Auk'''s mast broke and ''Tern''{{'s}} did not.", "Auk's mast broke and Tern's did not."],
    ['The hill is 3&000nbsp;m high &amp; 2&nbsp;km wide.', 'The hill is 3&000nbsp;m high & 2 km wide.'],
    [`==Work==\n${' '.repeat(200)}\nHe painted.`, 'He painted.'],
    ['He won<ref name="a">A. {{cite|x}}</ref> twice.<ref name=a/><!-- Or not. -->', 'He won twice.'],
    [
      'See [https://example.org the site] for <small>more</small> <nowiki>[it]</nowiki>.',
      'See the site for more [it].',
    ],
    ['{|\n| He is in a cell.\n{|\n| So is he.\n|}\nAnd he is.\n|}\nHe is not.', 'He is not.'],
    ['It is a town.\n[[Category:Towns]]\n[[de:Lunsby]]\n__NOTOC__', 'It is a town.'],
    ["* [[Oslo]]\n* Roos, P. (1990). ''Piers''. Lunsby.\n* In 1990 she moved.\n;Term", 'In 1990 she moved.'],
    [":''This is about the town.''\n'''Albums'''\n\nIt is a town.", 'It is a town.'],
    ['==References==\nIt was cited.\n===Books===\nIt was read.\n==Legacy==\nIt lasted.', 'It lasted.'],
    [
      'He won&lt;ref name=&quot;a&quot;&gt;Roos. Piers.&lt;/ref&gt; twice.&lt;!-- Or. Not. --&gt;',
      'He won twice.',
    ],
    ['The tag &lt;/ref&gt; is<br>rare. It is whole.', 'It is whole.'],
    ['He won.[3][citation needed]', 'He won.'],
    ['It has a {{RailGauge|1067mm}} track.', 'It has a 1,067 mm track.'],
    ['He lived in [[Lunsby]]{{fr icon}}.', 'He lived in Lunsby.'],
    ['It had 12<ref>a</ref>34, 5{{cn}}6 and 7<small>8</small>.', 'It had 12 34, 5 6 and 7 8.'],
    ['It is 10<sup>3</sup> or 2{{sup|8}} km<sup>2</sup>.', 'It is 10^3 or 2^8 km2.'],
    ['It had 1,320<br>4,870 people.', 'It had 1,320 4,870 people.'],
    ["{{Infobox person\n| name = '''Piet''\n| note = {x\n}}\nPiet was a judge.", 'Piet was a judge.'],
    ['Piet ({{IPA|p|}|t}}; born 1931) is a judge.', 'Piet (born 1931) is a judge.'],
    ['[[Datei:Pier.jpg|mini|A [[pier]] in {{nowrap|[[Lunsby]]}}]]It is a town.', 'It is a town.'],
    ['It is &#xZZ; or &#99999999999; high.', 'It is &#xZZ; or \uFFFD high.'],
    ['Roos lives in [[Lunsby]]', 'Roos lives in Lunsby'],
    ['It broke {{cite web|url=x. It is whole.', 'It is whole.'],
    ['He lived in [[Lunsby and {{{1|left}}}.', 'He lived in Lunsby and left.'],
  ])('reads %j', (wikitext, sentence) => {
    expect(texts(wiki(wikitext))).toEqual([sentence]);
  });

  test('finds the headings of a page that lost its line breaks', () => {
    expect(
      wiki('It is old. ==History== ===Piers=== It grew. ==Notes== It was cited.').slice(1),
    ).toMatchObject([{ text: 'It grew.', section: 'Piers' }]);
  });

  test('finds no prose in a redirect', () => {
    expect(wiki('#REDIRECT [[Lunsby#Piers]]\nIt was moved.')).toEqual([]);
  });

  test('marks a sentence that lost words to an unknown template, and no other', () => {
    const sentences = wiki(
      '{{Hatnote box}}It is {{gauge|9}} wide.{{odd note|a}} It is{{cn}} old{{dubious|date=May}}.',
    );
    expect(sentences.map((sentence) => [sentence.text, 'incomplete' in sentence])).toEqual([
      ['It is wide.', true],
      ['It is old.', false],
    ]);
  });

  test.each([
    ['[[green_party  (Velmark)#History|Green]]s', 'Greens', 'Green party (Velmark)'],
    ['[[e\u0301cole]]', 'e\u0301cole', 'École'],
    ['[[Roos &amp; Son| the firm ]]', 'the firm', 'Roos & Son'],
    ['[[Caf%C3%A9|cafés]]', 'cafés', 'Café'],
    ['[[Auk (tug)|]]', 'Auk', 'Auk (tug)'],
    ['[[:Lunsby]]<nowiki/>ites', 'Lunsby', 'Lunsby'],
    ['[[Auk: The Film]]', 'Auk: The Film', 'Auk: The Film'],
    ['{{nowrap|[[Lunsby|the 🚢 port]]}}', 'the 🚢 port', 'Lunsby'],
    ['{{ushr|OH|12}}', "Ohio's 12th congressional district", "Ohio's 12th congressional district"],
    ['{{ill|Piet Roos|nl}}', 'Piet Roos', 'Piet Roos'],
  ])('links %s', (wikitext, text, title) => {
    expect(links(wiki(`He knew ${wikitext} well.`))).toEqual([[text, title]]);
  });

  test('keeps only the words of a link that leads to no article', () => {
    const sentences = wiki('He is [[wikt:idle|idle]], see [[#Work|below]] and [[:nl:Roos|this]].');
    expect([texts(sentences), links(sentences)]).toEqual([['He is idle, see below and this.'], []]);
  });

  test.each([
    ['List of mayors of Lunsby|Mayor of Lunsby', false],
    ['Cinema of Velmark|Velmarkian', false],
    ['Military history of Velmark|Velmark', false],
    ['Tourism in Lunsby|Lunsby', false],
    ['Piet Roos#Studio|Pier Sound', false],
    ['Kingdom of Velmark|Velmark', true],
    ['War in Velmark|Velmark War', true],
    ['Music of Velmark|its music', true],
    ['Piet Roos#Early life|Roos', true],
    ['List of piers', true],
    ['Roos &#38; Son|the firm', true],
  ])('tells whether [[%s]] leads to the thing that its words name', (written, isOwn) => {
    expect(links(wiki(`He knew [[${written}]] well.`))).toHaveLength(Number(isOwn));
  });

  test('finds bold within links, around them and left open', () => {
    expect(bold(wiki("[[A|'''Ann''']] is '''[[B]] C''' or '''Dee\nand so on."))).toEqual([
      'Ann',
      'B C',
      'Dee',
    ]);
  });

  test('refuses nesting past the limit', () => {
    const nested = (depth: number) => `It is ${'{{nowrap|'.repeat(depth)}deep${'}}'.repeat(depth)}.`;
    expect(texts(wiki(nested(MAX_NESTING)))).toEqual(['It is deep.']);
    expect(() => wiki(nested(MAX_NESTING + 1))).toThrow(BadMessageError);
  });

  test.each([' ', '[', ']]', '}}', '(', "'", '<ref>', '<', '=', '[http://a ', '{{cn}} '])(
    'reads on after a whole page of %j',
    (filler) => {
      const text = `It starts.\n\n${filler.repeat(MAX_TEXT_BYTES / filler.length - 40)}\n\n==End==\nIt ends.`;
      expect(texts(wiki(text)).at(-1)).toBe('It ends.');
    },
  );
});

describe('sentences', () => {
  test.each([
    ["'''No. 3 Battery''' was raised by A. K. Roos in St. Odrin.", 'It left in 1919.'],
    ["He founded [[Ebb (magazine)|''Ebb'']].", 'The magazine failed.'],
    ['He joined [[Stop. Look. Listen]] in May.', 'Roos left.'],
    ['She moved to the U.S.', 'She joined the U.S. Navy with Lt. Col. Roos on Sept. 3, 1950.'],
    ['Roos Jr. (b. Lunsby, c. 1900) has a Ph.D. in law.', '1950 was his year.'],
    ['She has a Ph. D. in law and a Ph. D from Istrel.', 'Roos has none.'],
    ['He said "I will."', 'Nobody came.'],
    ['Was it the end?', 'Roos thought so.'],
    ["It began in the '60s.", "The Holms' shop sold it."],
  ])('splits after %j', (first, second) => {
    const sentences = wiki(`${first} ${second}`);
    expect(texts(sentences)).toEqual([wiki(first)[0]?.text, second]);
  });

  test('cuts text that never ends', () => {
    const sentences = texts(plain('word '.repeat(2000)));
    expect(sentences.join(' ')).toBe('word '.repeat(2000).trim());
    expect(Math.max(...sentences.map(({ length }) => length))).toBeLessThan(MAX_SENTENCE_LENGTH + 10);
    const unspaced = texts(plain('ab,𠮷'.repeat(4000)));
    expect(unspaced.join('')).toBe('ab,𠮷'.repeat(4000));
    expect(
      unspaced.filter((text) => text.length > 2 * MAX_SENTENCE_LENGTH + 2 || /\p{Cs}/u.test(text)),
    ).toEqual([]);
  });
});

describe('plain text', () => {
  test('joins hard-wrapped lines, and moves mentions with their words', () => {
    const text =
      'Her youth\r\nShe  was born in the old quarter of Port\r\n  Lunsby in 1900. She left.\r\n\r\nIt rained.';
    const sentences = plain(text, [{ start: text.indexOf('Port'), end: text.indexOf('in 1900'), id: 'Q1' }]);
    expect(sentences.map(({ text, paragraph }) => [paragraph, text])).toEqual([
      [0, 'Her youth'],
      [1, 'She was born in the old quarter of Port Lunsby in 1900.'],
      [1, 'She left.'],
      [2, 'It rained.'],
    ]);
    expect(links(sentences)).toEqual([['Port Lunsby', 'Q1']]);
  });

  test('drops what a browser adds to a wiki page', () => {
    const text =
      'Life[edit]\nMain article: Roos\n\nHe won.[1][note 2] He left[3] Lunsby.[a]\n^ Roos, P.\n\nReferences[edit]\nIt was cited.';
    const sentences = plain(text, [{ start: text.indexOf('Lunsby'), end: text.indexOf('.[a]'), id: 'Q1' }]);
    expect(sentences).toMatchObject([{ text: 'He won.', section: 'Life' }, { text: 'He left Lunsby.' }]);
    expect(links(sentences)).toEqual([['Lunsby', 'Q1']]);
  });

  test('leaves brackets alone, follows headings and keeps the subject', () => {
    const text = '== Life ==\nIt is [[not]] a link.\n== See also ==\nOther things.';
    expect(readProse(Revision.parse({ ...page, text, format: 'text', subject: 'Q1' }))).toMatchObject({
      subject: 'Q1',
      sentences: [{ text: 'It is [[not]] a link.', section: 'Life', links: [] }],
    });
  });
});

describe('any input', () => {
  const options = { seed: 7, numRuns: 1000 };

  const expectSound = (sentences: Sentence[]) => {
    Prose.parse({ v: 1, format: 'text', sentences });
    for (const { text, links, bold } of sentences) {
      expect(text).toBe(text.trim().replace(/\s+/g, ' '));
      for (const { start, end } of [...links, ...bold]) {
        expect(0 <= start && start < end && end <= text.length).toBe(true);
      }
    }
  };

  test('a mention of plain text keeps its words', () => {
    const words = fc.array(fc.constantFrom('Roos', 'left.', 'St.', '🚢', ' ', '  ', '\n', '\r\n\r\n'), {
      minLength: 1,
    });
    fc.assert(
      fc.property(words, words, words, (...parts) => {
        const [before = '', name = '', after = ''] = parts.map((part) => part.join(''));
        const mention = { start: before.length, end: before.length + name.length, id: 'Q1' };
        const sentences = plain(before + name + after, [mention]);
        expectSound(sentences);
        expect(links(sentences)).toEqual(name.trim() ? [[name.trim().replace(/\s+/g, ' '), 'Q1']] : []);
      }),
      options,
    );
  });
});
