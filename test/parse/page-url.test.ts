import { expect, test } from 'vitest';
import { pageUrl } from '../../src/parse/page-url.js';

test.each([
  ['Runa Holm', 'Runa_Holm'],
  ["Holm's pier (Lunsby)", 'Holm%27s_pier_(Lunsby)'],
  ['A;b@c$$d!e*f,g/h~i:j', 'A;b@c$$d!e*f,g/h~i:j'],
  ['Q&A? 1+1=2 "100%2C"', 'Q%26A%3F_1%2B1%3D2_%22100%252C%22'],
  ['Åsa – 𝄞', '%C3%85sa_%E2%80%93_%F0%9D%84%9E'],
  ['Half \ud834', 'Half_%EF%BF%BD'],
])('the URL of %j is as MediaWiki writes it', (title, name) => {
  expect(pageUrl('https://wiki.example/wiki/$1', title)).toBe(`https://wiki.example/wiki/${name}`);
});
