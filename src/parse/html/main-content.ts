import { sum } from '../../core/lists.js';
import { onDemand } from '../../core/on-demand.js';
import { textOf } from './tree.js';

const readability = onDemand<typeof import('@mozilla/readability')>('@mozilla/readability');

const MAIN = 'main, [role=main]';
const AROUND_CONTENT =
  'nav, aside, footer, dialog, [role=navigation], [role=complementary], [role=banner], [role=contentinfo], [role=dialog]';
const WIDGET =
  /(?:^|\s)(?:comments?|related|share|cookies?|consent|newsletter|sidebar|ads?|advert|advertisement|promo|menu|nav|navbar|footer|breadcrumbs?)(?:[\s_-]|$)/i;

/** On less text, Readability takes one short section for the whole. On more, it is slow, and has little to take away. */
const [LEAST_TEXT, MOST_TEXT] = [1500, 60_000];
/** Its time also grows with the sum of the elements' depths. */
const MOST_DEPTHS = 50_000;

const lengthOf = (element: Element): number => textOf(element).length;

function removeFurniture(body: Element): void {
  for (const element of body.querySelectorAll(AROUND_CONTENT))
    if (!element.querySelector(MAIN)) element.remove();
  for (const header of body.querySelectorAll('header'))
    if (!header.closest(`article, section, ${MAIN}`) && !header.querySelector(MAIN)) header.remove();
  removeWidgets(body, lengthOf(body));
}

/** A wrapper of the whole page may be named after a part, as `sidebar-left` is. */
function removeWidgets(parent: Element, pageLength: number): void {
  for (const element of [...parent.children]) {
    const isWidget =
      WIDGET.test(`${element.id} ${element.getAttribute('class')}`) &&
      !element.matches(`section[id], h1, h2, h3, h4, h5, h6, ${MAIN}`) &&
      !element.querySelector(`h1, ${MAIN}`) &&
      lengthOf(element) < 0.9 * pageLength;
    if (isWidget || element.matches('section#comments')) element.remove();
    else removeWidgets(element, pageLength);
  }
}

function sumOfDepths(element: Element, depth = 0): number {
  return depth + sum([...element.children].map((child) => sumOfDepths(child, depth + 1)));
}

/** The parts that a page marks as its content, or else what Firefox's reader view would show. It changes the page. */
export function mainContent(document: Document): Element[] {
  const { body } = document;
  removeFurniture(body);
  const root = body.querySelector(MAIN) ?? body;
  const articles = [...root.querySelectorAll('article')].filter(
    (article) => !article.parentElement?.closest('article'),
  );
  if (articles.length && 2 * sum(articles.map(lengthOf)) >= lengthOf(root)) return articles;
  const length = lengthOf(root);
  if (root !== body || length < LEAST_TEXT || length > MOST_TEXT || sumOfDepths(body) > MOST_DEPTHS)
    return [root];
  const { Readability } = readability();
  const found = new Readability(document, { serializer: (node) => node as Element }).parse()?.content;
  return [found ?? body];
}
