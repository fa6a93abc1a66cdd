import { render, type JSX } from 'preact';
import { hashOf, linkTo, useAddress } from './address.js';
import { isLocked } from './ask.js';
import { Explore } from './explore/explore.js';
import { HealthLight } from './monitor/health.js';
import { Monitor } from './monitor/monitor.js';
import { Query } from './query/query.js';
import { Read } from './read/read.js';
import { Review } from './review/review.js';
import { SavingNotice } from './review/saving-notice.js';
import { useStore } from './store.js';
import { TokenForm } from './token-form.js';

const VIEWS = Object.entries({ Monitor, Explore, Query, Review, Read }).map(([name, View]) => ({
  name,
  path: name.toLowerCase(),
  View,
}));

/** Where each view was left, which is where its tab leads back to. */
const left = new Map<string, string>();

function App(): JSX.Element {
  const [address, needsToken] = [useAddress(), useStore(isLocked)];
  const { path: shown, View } = VIEWS.find(({ path }) => path === address.view) ?? VIEWS[0]!;
  left.set(shown, hashOf(address));
  return (
    <>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" /> factstream
        </h1>
        <nav aria-label="Views">
          {VIEWS.map(({ name, path }) => (
            <a
              key={path}
              href={(path !== shown && left.get(path)) || linkTo(path)}
              aria-current={path === shown ? 'page' : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        {!needsToken && <HealthLight />}
      </header>
      <main>{needsToken ? <TokenForm /> : <View />}</main>
      {!needsToken && <SavingNotice />}
    </>
  );
}

render(<App />, document.body.appendChild(document.createElement('div')));
