import { expect, test } from 'vitest';
import { userAgent } from '../../../connectors/wikimedia/contact.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { virtualSites } from '../../support/stand-in.js';

const USER_PAGE = 'https://en.wikipedia.org/wiki/User:';

test('a contact is required, and stays within its header', () => {
  expect(() => userAgent('1', ' ')).toThrow('pass --contact');
  expect(() => userAgent('1', 'me')).toThrow('an email address or a URL');
  expect(() => userAgent('1', 'a@example.org\r\nX-Other: 1')).toThrow('on one line');
  expect(userAgent('1', 'https://example.org:8080/wiki/User:Åsa_(bot)?a=b:c')).toContain(
    '(https://example.org:8080/wiki/User%3A%C3%85sa_%28bot%29?a=b:c)',
  );
});

test('a user page does not share its rate limit with every other user page', async () => {
  const { standIn, connect, settled, warnings } = virtualSites();
  standIn.gateway.crowd(`OtherBot/1 (${USER_PAGE}Other)`);
  await settled(connect({ contact: `${USER_PAGE}Runa` }).wiki.identify());
  expect([standIn.log.total, warnings]).toEqual([1, []]);
});

test('the same contact at another address does share it', async () => {
  const { standIn, connect, settled, warnings } = virtualSites();
  standIn.gateway.crowd(userAgent('1', `${USER_PAGE}Runa`));
  await settled(connect({ contact: `${USER_PAGE}Runa` }).wiki.identify());
  expect(warnings).toEqual([expect.stringContaining('answered 429')]);
});

test.for([
  'you@example.org',
  'Me <me@mail.EXAMPLE.com>',
  'https://example.net/bot',
  `${USER_PAGE}Example`,
  'https://en.wikipedia.org/w/index.php?title=User:Runa',
  'https://www.wikidata.org',
])('%s is refused for Wikimedia alone, where others give it too', (contact) => {
  expect(() => userAgent('1', contact, true)).toThrow(UsageError);
  expect(userAgent('1', contact, false)).toMatch(/^factstream\/1 /);
});

test.for(['runa@counterexample.org', `${USER_PAGE}Runa`, 'https://lunsby.test'])(
  '%s is one’s own',
  (contact) => {
    expect(userAgent('1', contact, true)).toBe(userAgent('1', contact, false));
  },
);
