import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { WikidataStatus } from '../../../../schemas/fact.js';
import type { Verdict } from '../../../../schemas/verdict.js';
import type { ShownFact } from '../../../graph/browse/shown-facts.js';
import type { QueueOrder } from '../../../graph/review/queue.js';
import type { ApiRequest, ApiResponse } from '../api.js';
import { ask, useAnswer } from './ask.js';
import { FactCard, STANDINGS } from './fact.js';
import { Choice, Empty, Failure, Loaded, number, Panel } from './parts.js';

const ORDERS: Record<QueueOrder, string> = {
  surest: 'the surest first',
  teaching: 'the most instructive first',
};
/** A fact that was passed over comes up again after this many others. */
const MOST_SHOWN = 900;

interface Judged {
  fact: ShownFact;
  before: Verdict | undefined;
}

/** One batch of the queue. A fact that gets a verdict stays in its place, so that the verdict can be changed. */
function Batch({
  facts: given,
  total,
  order,
  next,
}: ApiResponse<'queue'> & { order: QueueOrder; next: () => void }): JSX.Element {
  const [verdicts, setVerdicts] = useState<Record<string, Verdict | undefined>>({});
  const [place, setPlace] = useState(0);
  const [error, setError] = useState<string>();
  const [past, saving, list] = [
    useRef<Judged[]>([]),
    useRef<Promise<unknown>>(Promise.resolve()),
    useRef<HTMLDivElement>(null),
  ];
  const facts = given.map((fact) => (fact.id in verdicts ? { ...fact, verdict: verdicts[fact.id] } : fact));
  const current = facts[place];

  // In order, and shown before it is saved, so that the keys need not wait.
  const save = ({ id, verdict: before }: ShownFact, verdict: Verdict | undefined): void => {
    const show = (shown: Verdict | undefined): void => setVerdicts((all) => ({ ...all, [id]: shown }));
    show(verdict);
    setError(undefined);
    saving.current = saving.current
      .then(() => ask('verdict', { id, verdict: verdict ?? null }))
      .catch(({ message }: Error) => {
        show(before);
        setError(`A verdict was not saved: ${message}`);
      });
  };
  const move = (by: number): void => setPlace(Math.max(0, Math.min(facts.length, place + by)));
  const judge = (verdict: Verdict): void => {
    if (!current) return;
    past.current.push({ fact: current, before: current.verdict });
    save(current, verdict);
    move(1);
  };
  const undo = (): void => {
    const last = past.current.pop();
    const at = facts.findIndex(({ id }) => id === last?.fact.id);
    if (!last || !facts[at]) return;
    save(facts[at], last.before);
    setPlace(at);
  };
  const more = (): void => void saving.current.then(next);
  const keys: Record<string, () => void> = {
    a: () => judge('accepted'),
    r: () => judge('rejected'),
    j: () => move(1),
    k: () => move(-1),
    u: undo,
    n: more,
  };

  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const isTyping = event.target instanceof HTMLSelectElement;
      const isHeld = event.repeat && !/^[jk]$/i.test(event.key);
      if (!isTyping && !isHeld && !event.ctrlKey && !event.metaKey && !event.altKey)
        keys[event.key.toLowerCase()]?.();
    };
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  });
  useEffect(() => {
    const row = list.current?.children[place];
    if (row instanceof HTMLElement)
      list.current?.scrollTo({ top: row.offsetTop - list.current.clientHeight / 2 });
  }, [place]);

  const button = (key: string, name: string, kind = ''): JSX.Element => (
    <button class={kind} onClick={keys[key]} disabled={!current && 'arj'.includes(key)}>
      {name} <kbd>{key.toUpperCase()}</kbd>
    </button>
  );
  return (
    <div class="beside list-first review">
      <Panel title={`${number(facts.length)} of ${number(total)}, ${ORDERS[order]}`}>
        <div class="list" ref={list}>
          {facts.map(({ id, subject, propertyLabel, value, verdict }, i) => (
            <button key={id} class={verdict} aria-pressed={i === place} onClick={() => setPlace(i)}>
              <bdi>{subject.label}</bdi> <span class="quiet">{propertyLabel}</span> <bdi>{value.label}</bdi>
            </button>
          ))}
        </div>
      </Panel>
      <div class="panel">
        <div class="row">
          {button('a', 'Accept', 'accepted')}
          {button('r', 'Reject', 'rejected')}
          {button('j', 'Next')}
          {button('k', 'Back')}
          {button('u', 'Undo')}
        </div>
        {error && <Failure message={error} />}
        {current ? (
          <FactCard fact={current} />
        ) : (
          <Empty>That was the last of these. {button('n', 'Load more', 'primary')}</Empty>
        )}
      </div>
    </div>
  );
}

export function Review(): JSX.Element {
  const [verdict, setVerdict] = useState<Verdict | 'waiting'>('waiting');
  const [standing, setStanding] = useState('');
  const [property, setProperty] = useState('');
  const [order, setOrder] = useState<QueueOrder>('surest');
  const choice = `${verdict} ${standing} ${property} ${order}`;
  const [reached, reach] = useState<{ choice: string } & Pick<ApiRequest<'queue'>, 'after' | 'shown'>>();
  const { after, shown = [] } = reached?.choice === choice ? reached : {};
  const asked = useAnswer('queue', {
    order,
    ...(order === 'surest' ? { after } : { shown }),
    verdict: verdict === 'waiting' ? undefined : verdict,
    wikidata: standing ? [standing as WikidataStatus] : undefined,
    properties: property ? [property] : undefined,
  });
  const next = (): void => {
    const facts = asked.answer?.facts ?? [];
    const [last, ids] = [facts.at(-1), [...shown, ...facts.map(({ id }) => id)]];
    if (last)
      reach({ choice, after: { confidence: last.confidence, id: last.id }, shown: ids.slice(-MOST_SHOWN) });
  };
  const select = (
    label: string,
    value: string,
    choose: (value: string) => void,
    options: [string, string][],
  ): JSX.Element => (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => {
        choose(currentTarget.value);
        currentTarget.blur();
      }}
    >
      {options.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
  const offered = (asked.answer?.properties ?? []).map(({ property, label, facts }): [string, string] => [
    property,
    `${label} (${number(facts)})`,
  ]);
  if (property && !offered.some(([id]) => id === property)) offered.push([property, property]);
  return (
    <>
      <div class="row">
        <Choice
          label="Verdict"
          options={[
            ['waiting', 'Waiting'],
            ['accepted', 'Accepted'],
            ['rejected', 'Rejected'],
          ]}
          chosen={verdict}
          choose={setVerdict}
        />
        <Choice
          label="Order"
          options={[
            ['surest', 'Surest'],
            ['teaching', 'Teaching'],
          ]}
          chosen={order}
          choose={setOrder}
        />
        {select('Standing', standing, setStanding, [
          ['', 'All that is not known already'],
          ...Object.entries(STANDINGS),
        ])}
        {select('Property', property, setProperty, [['', 'Every property'], ...offered])}
      </div>
      <Loaded asked={asked}>
        {(queue) =>
          queue.facts.length ? (
            <Batch key={`${choice} ${after?.id}`} {...queue} order={order} next={next} />
          ) : after && queue.total ? (
            <Empty>
              That was the end of the list.{' '}
              <button onClick={() => reach(undefined)}>Go back to its top</button>
            </Empty>
          ) : verdict === 'waiting' ? (
            <Empty>
              No such fact waits. To pass on what you accepted, run{' '}
              <code>factstream export --format quickstatements --verdict accepted</code>, with the{' '}
              <code>--wiki</code> and <code>--contact</code> of a live run.
            </Empty>
          ) : (
            <Empty>No such fact has been {verdict}. Choose Waiting to review some.</Empty>
          )
        }
      </Loaded>
    </>
  );
}
