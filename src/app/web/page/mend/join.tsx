import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Join } from '../../../../../schemas/join.js';
import type { Thing } from '../../../../graph/browse/thing.js';
import { ask, useAnswer } from '../ask.js';
import { useSettled } from '../controls.js';
import { count, Loaded } from '../parts.js';
import { MendDialog } from './dialog.js';
import { textOf } from './fields.js';

const OUTCOMES: Record<Join, string> = { same: 'are now one', apart: 'are now kept apart' };

const joining = (thing: Thing, join: Join) => async (fields: FormData, reviewer: string) => {
  const other = textOf(fields, 'other');
  if (!other) throw new Error('Choose the other entity from the list');
  const entities = await ask('join', { one: thing.id, other, join, reviewer });
  return `${entities.map(({ label }) => `“${label}”`).join(' and ')} ${OUTCOMES[join]}.`;
};

function Others({ entities }: { entities: { id: string; label: string; facts?: number }[] }): JSX.Element {
  return (
    <div class="others">
      {entities.map(({ id, label, facts }) => (
        <label key={id}>
          <input type="radio" name="other" value={id} /> <bdi>{label}</bdi>{' '}
          <small>
            {facts !== undefined && `${count(facts, 'fact')} · `}
            {id}
          </small>
        </label>
      ))}
      {!entities.length && <p class="quiet">No other entity has such a name.</p>}
    </div>
  );
}

function OtherByName({ id, label }: Thing): JSX.Element {
  // Its longest word is the likeliest to be in its other names too.
  const [typed, setTyped] = useState(
    label
      .split(/\s+/)
      .sort((a, b) => a.length - b.length)
      .at(-1) ?? '',
  );
  return (
    <>
      <input
        aria-label="The other's name"
        maxLength={200}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <Loaded asked={useAnswer('names', { text: useSettled(typed) })} keep>
        {({ names, paging }) => (
          <>
            <Others entities={names.filter((one) => one.id !== id)} />
            {paging.total === undefined && <p class="quiet">There are more: type more of the name.</p>}
          </>
        )}
      </Loaded>
    </>
  );
}

export function JoinButtons(thing: Thing): JSX.Element {
  const { label, members } = thing;
  return (
    <>
      <MendDialog name="Merge" title={`Merge ${label} with`} send={joining(thing, 'same')}>
        <OtherByName {...thing} />
      </MendDialog>
      {members.length > 1 && (
        <MendDialog
          name="Keep apart"
          title={`Which of these is not ${label}?`}
          send={joining(thing, 'apart')}
        >
          <Others entities={members.slice(1)} />
        </MendDialog>
      )}
    </>
  );
}
