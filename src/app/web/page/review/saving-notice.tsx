import type { JSX } from 'preact';
import { count } from '../parts.js';
import { useStore } from '../store.js';
import { notice, resume, undo } from './saving.js';
import { failure, unsaved } from './verdicts.js';

/** How the verdicts fare, in every view. */
export function SavingNotice(): JSX.Element {
  const [[first, ...others], failed, told] = [useStore(unsaved), useStore(failure), useStore(notice)];
  if (failed && first)
    return (
      <div class="toast failed" role="alert" key="failure">
        <p>
          <b>Not saved.</b>{' '}
          {failed.standing
            ? failed.message.replace(/ To overturn.*/, '')
            : `${first.name}: ${failed.message}.`}
          {others.length > 0 && ` Behind it: ${count(others.length, 'more verdict')}.`}
        </p>
        <button class="primary" onClick={() => resume('insist')}>
          {failed.standing ? 'Overturn it' : 'Try again'}
        </button>
        <button onClick={() => resume('discard')}>{failed.standing ? 'Let it stand' : 'Discard'}</button>
      </div>
    );
  return (
    <div class={first ? 'toast soon' : 'toast'} role="status">
      {first ? (
        <p>Saving {count(others.length + 1, 'verdict')}…</p>
      ) : (
        told && (
          <>
            <p>{told.text}</p>
            {told.canUndo && (
              <button class="link" onClick={() => void undo()}>
                Undo
              </button>
            )}
            <button class="link plain" aria-label="Dismiss" onClick={() => notice.set(undefined)}>
              ×
            </button>
          </>
        )
      )}
    </div>
  );
}
