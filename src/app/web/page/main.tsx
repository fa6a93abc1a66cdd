import { render, type JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { keepToken, NEEDS_TOKEN, useAnswer } from './ask.js';
import { Explore } from './explore.js';
import { Monitor } from './monitor.js';
import { Query } from './query.js';
import { Review } from './review.js';

const HEALTH_MS = 10_000;
const VIEWS = new Map<string, (props: { id?: string }) => JSX.Element>(
  Object.entries({ Monitor, Explore, Query, Review }),
);

function useEvent(name: string, listener: () => void): void {
  useEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, []);
}

function routeOf(hash: string): { name: string; id?: string } {
  const [, path, id = ''] = /^#\/(\w+)\/?(.*)/.exec(hash) ?? [];
  const name = [...VIEWS.keys()].find((view) => view.toLowerCase() === path) ?? 'Monitor';
  // Unlike `decodeURIComponent`, this takes a mistyped address as it stands.
  return { name, id: new URLSearchParams(`id=${id}`).get('id') || undefined };
}

function Health(): JSX.Element {
  const { answer, error } = useAnswer('health', {}, HEALTH_MS);
  const state = error
    ? 'Unreachable'
    : answer && (answer.healthy ? (answer.workers.length ? 'Running' : 'Idle') : 'Stalled');
  return (
    <a class={`health ${state?.toLowerCase()}`} href="#/monitor" aria-live="polite">
      {state}
    </a>
  );
}

function TokenForm(): JSX.Element {
  const [token, setToken] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    keepToken(token.trim());
    location.reload();
  };
  return (
    <form class="panel" onSubmit={submit}>
      <p>
        Enter the token that this server was started with, as <code>--token</code> or{' '}
        <code>FACTSTREAM_TOKEN</code>.
      </p>
      <div class="row">
        <input
          type="password"
          aria-label="Token"
          required
          pattern=" *[!-~]+ *"
          onInput={({ currentTarget }) => setToken(currentTarget.value)}
        />
        <button class="primary">Open</button>
      </div>
    </form>
  );
}

function App(): JSX.Element {
  const [{ name, id }, setRoute] = useState(routeOf(location.hash));
  const [needsToken, setNeedsToken] = useState(false);
  useEvent('hashchange', () => setRoute(routeOf(location.hash)));
  useEvent(NEEDS_TOKEN, () => setNeedsToken(true));
  useEffect(() => void (document.title = `${name} · factstream`), [name]);
  const View = VIEWS.get(name) ?? Monitor;
  return (
    <>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" /> factstream
        </h1>
        <nav>
          {[...VIEWS.keys()].map((view) => (
            <a key={view} href={`#/${view.toLowerCase()}`} aria-current={view === name ? 'page' : undefined}>
              {view}
            </a>
          ))}
        </nav>
        {!needsToken && <Health />}
      </header>
      <main>{needsToken ? <TokenForm /> : <View id={id} />}</main>
    </>
  );
}

render(<App />, document.body.appendChild(document.createElement('div')));
