import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { MOST_CHARACTERS } from '../../limits.js';
import { go, useAddress, useTitle } from '../address.js';
import { useAnswer } from '../ask.js';
import { submitOnCtrlEnter } from '../controls.js';
import { Failure, Loaded, number } from '../parts.js';
import { Reading } from './reading.js';

const EXAMPLE =
  'Halm AB is a shipping company based in Lunsby. It was founded in 1987 by Runa Holm. ' +
  'Nordvik Group acquired Halm AB in 2019. Halm AB denied that it owns Istrel Ferries.';

export function Read(): JSX.Element {
  const text = useAddress().params.get('text') ?? '';
  const [typed, setTyped] = useState(text);
  useEffect(() => setTyped(text), [text]);
  useTitle('Read');
  const [asked, isTooLong] = [useAnswer('read', text ? { text } : undefined), typed.length > MOST_CHARACTERS];
  const submit = (event: Event): void => {
    event.preventDefault();
    if (typed.trim() && !isTooLong) go({ text: typed, claim: undefined });
  };
  return (
    <>
      <form class="panel console" onSubmit={submit} onKeyDown={submitOnCtrlEnter}>
        <textarea
          class="prose"
          aria-label="Text"
          rows={5}
          placeholder="Paste an English text, to see what the model reads in it"
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <div class="row">
          <span class="quiet">Nothing is written to the graph.</span>
          {!typed && (
            <button type="button" class="link" onClick={() => go({ text: EXAMPLE, claim: undefined })}>
              Try an example
            </button>
          )}
          <button class="primary" disabled={!typed.trim() || isTooLong}>
            Read <kbd>Ctrl ↵</kbd>
          </button>
        </div>
        {isTooLong && (
          <Failure
            message={`This has ${number(typed.length)} characters, and the page reads ${number(MOST_CHARACTERS)}. Give longer texts to "factstream extract"`}
          />
        )}
      </form>
      {text && <Loaded asked={asked}>{(reading) => <Reading text={text} {...reading} />}</Loaded>}
    </>
  );
}
