import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask, isLocked, Refusal, token } from './ask.js';
import { Failure } from './parts.js';

const WRONG = "That is not this server's token";

export function TokenForm(): JSX.Element {
  const [typed, setTyped] = useState('');
  const [error, setError] = useState(token.value && WRONG);
  const submit = (event: Event): void => {
    event.preventDefault();
    // No header can carry any other.
    if (!/^[!-~]+$/.test(typed.trim())) return setError(WRONG);
    setError('');
    token.set(typed.trim());
    ask('health', {}).then(
      () => isLocked.set(false),
      (error: Error) => setError(error instanceof Refusal && error.status === 401 ? WRONG : error.message),
    );
  };
  return (
    <form class="panel token" onSubmit={submit}>
      <p>
        Enter the token that this server was started with, as <code>--token</code> or{' '}
        <code>FACTSTREAM_TOKEN</code>.
      </p>
      <div class="row">
        <input
          type="password"
          aria-label="Token"
          required
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <button class="primary">Open</button>
      </div>
      {error && <Failure message={error} />}
    </form>
  );
}
