import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JULIAN, TimeValue } from '../../schemas/value.js';
import { timesAgree } from '../../src/core/time.js';
import { findTimes } from '../../src/lang/en/times.js';

const read = (text: string) =>
  findTimes(text)
    .map(({ start, end, value }) => {
      const calendar = value.calendarmodel === JULIAN ? 'J' : '';
      return `${text.slice(start, end)} = ${value.time.replace(/T.*/, '')}/${value.precision}${calendar}`;
    })
    .join('; ');

test.each([
  ['on 4 July 1961.', '4 July 1961 = +1961-07-04/11'],
  ['July 4, 1961', 'July 4, 1961 = +1961-07-04/11'],
  ['Sept. 2nd, 1999', 'Sept. 2nd, 1999 = +1999-09-02/11'],
  ['the 2nd of May, 1999', '2nd of May, 1999 = +1999-05-02/11'],
  ['1999-05-02', '1999-05-02 = +1999-05-02/11'],
  ['25/12/1999', '25/12/1999 = +1999-12-25/11'],
  ['03/04/1999', '03/04/1999 = +1999-00-00/9'],
  ['in March 1987', 'March 1987 = +1987-03-00/10'],
  ['1987-03', '1987-03 = +1987-03-00/10'],
  ['31 April 1987', 'April 1987 = +1987-04-00/10'],
  ['the 1920s', '1920s = +1920-00-00/8'],
  ['the 19th century', '19th century = +1900-00-00/7'],
  ['a fifth-century BC vase', 'fifth-century BC = -0500-00-00/7J'],
  ['(7 June 19 BC – 2 March 37)', '7 June 19 BC = -0019-06-07/11J; 2 March 37 = +0037-03-02/11J'],
  ['born 9 May 8 BCE', '9 May 8 BCE = -0008-05-09/11J'],
  ['died on August 24, 79.', 'August 24, 79 = +0079-08-24/11J'],
  ['born 9 April [O.S. 28 March] 1880', '9 April [O.S. 28 March] 1880 = +1880-04-09/11'],
  ['April 9 (O.S. March 28), 1880', 'April 9 (O.S. March 28), 1880 = +1880-04-09/11'],
  ['AD 54 and 300 CE', 'AD 54 = +0054-00-00/9J; 300 CE = +0300-00-00/9J'],
  ['49–45 BC', '49 = -0049-00-00/9J; 45 BC = -0045-00-00/9J'],
  ['crowned in 962.', '962 = +0962-00-00/9J'],
  ['4 October 1582', '4 October 1582 = +1582-10-04/11J'],
  ['15 October 1582', '15 October 1582 = +1582-10-15/11'],
  ['1983–1989', '1983 = +1983-00-00/9; 1989 = +1989-00-00/9'],
  ['1983–89', '1983 = +1983-00-00/9; 89 = +1989-00-00/9'],
  ['1998-02 season', '1998 = +1998-00-00/9; 02 = +2002-00-00/9'],
  ['3–5 May 1990', '3 = +1990-05-03/11; 5 May 1990 = +1990-05-05/11'],
  ['May 3 to June 5, 1990', 'May 3 = +1990-05-03/11; June 5, 1990 = +1990-06-05/11'],
  ['(1901 – 12 May 1980)', '1901 = +1901-00-00/9; 12 May 1980 = +1980-05-12/11'],
  ['1 May 1901–12 May 1980', '1 May 1901 = +1901-05-01/11; 12 May 1980 = +1980-05-12/11'],
  ['the 2010 elections', '2010 = +2010-00-00/9'],
  ["her 1963 children's book", '1963 = +1963-00-00/9'],
  ['their planned 2019 concerts', '2019 = +2019-00-00/9'],
  ['In 1500 soldiers came', '1500 = +1500-00-00/9J'],
])('reads %j', (text, expected) => {
  expect(read(text)).toBe(expected);
});

test.each([
  'He led 1500 soldiers',
  'She received 1987 votes',
  'H.R. 2017 passed',
  'It cost $2000',
  'It is 1850 m high',
  'a 1000-watt lamp',
  'about 12,1990 or 3.1415',
  'May 5, 7 and 8',
  'on 16 May, 19 May',
  'On 3 May 12 ships sailed',
  'in 200 cases',
])('finds no time in %j', (text) => {
  expect(read(text)).toBe('');
});

test('a day agrees with its year and its century', () => {
  const [day, ...periods] = findTimes('4 July 1961, in 1961, in the 20th century').map(({ value }) => value);
  expect(periods.map((period) => timesAgree(day!, period))).toEqual([true, true]);
});

test('times are valid, in order and apart', () => {
  const words = [
    '1990',
    '97',
    '3',
    '0',
    '31st',
    'May',
    'Dec.',
    'BC',
    'AD',
    's',
    'century',
    ' ',
    ' ',
    ', ',
    '–',
    '-',
    '/',
    ' to ',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 20, size: 'max' }), (parts) => {
      const text = parts.join('');
      let previous = 0;
      for (const { start, end, value } of findTimes(text)) {
        expect(previous <= start && start < end && end <= text.length).toBe(true);
        TimeValue.parse(value);
        previous = end;
      }
    }),
    { seed: 7, numRuns: 10_000 },
  );
});
