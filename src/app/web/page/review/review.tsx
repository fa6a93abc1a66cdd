import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { WikidataStatus } from '../../../../../schemas/fact.js';
import type { ApiRequest, ApiResponse } from '../../api.js';
import { go, useAddress, useTitle, type Changes } from '../address.js';
import { useAnswer } from '../ask.js';
import { Choice, PropertySelect, Select } from '../controls.js';
import { statusNames } from '../fact/claim.js';
import { Loaded, number } from '../parts.js';
import { useStore } from '../store.js';
import { Batch } from './batch.js';
import { reviewer } from './saving.js';
import { forgetStandings, useVerdictOf } from './verdicts.js';

const STATUSES = statusNames();
const VERDICTS: [string, string][] = [
  ['', 'Waiting'],
  ['accepted', 'Accepted'],
  ['rejected', 'Rejected'],
];
const ORDERS: [string, string][] = [
  ['', 'Surest'],
  ['teaching', 'Teaching'],
];
/** A fact that was passed over comes up again after this many others. */
const MOST_SHOWN = 900;

/** In the teaching order, the facts that came before each batch, by its `after`. They are too many for an address. */
const shownBefore = new Map<string, string[]>();

const choose = (changes: Changes): void =>
  go({ after: undefined, fact: undefined, evidence: undefined, ...changes });

function requestOf(params: URLSearchParams): ApiRequest<'queue'> {
  const [status, property, after] = [params.get('status'), params.get('property'), params.get('after') ?? ''];
  const [confidence, id] = after.split('_');
  return {
    verdict: (['accepted', 'rejected'] as const).find((one) => one === params.get('verdict')),
    wikidata: status && status in STATUSES ? [status as WikidataStatus] : undefined,
    properties: property ? [property] : undefined,
    ...(params.get('order') === 'teaching'
      ? { order: 'teaching', shown: shownBefore.get(after) }
      : { after: id ? { confidence: Number(confidence) || 0, id } : undefined }),
  };
}

function Progress({ facts, total, judged }: ApiResponse<'queue'>): JSX.Element {
  const verdictOf = useVerdictOf();
  const [done, all] = [judged + facts.filter((fact) => verdictOf(fact).saved).length, judged + total];
  return (
    <label class="progress">
      <progress value={done} max={all || 1} /> {number(done)} of {number(all)} judged
    </label>
  );
}

function Ending({
  request,
  queue,
}: {
  request: ApiRequest<'queue'>;
  queue: ApiResponse<'queue'>;
}): JSX.Element {
  if (queue.facts.length) return <>That was the last of these.</>;
  if (queue.total)
    return (
      <>
        That was the end of the list. <button onClick={() => choose({})}>Go back to its top</button>
      </>
    );
  if (request.verdict) return <>No such fact has been {request.verdict}. Choose Waiting to review some.</>;
  return (
    <>
      No such fact waits. To pass on what you accepted, run{' '}
      <code>factstream export --format quickstatements --verdict accepted</code>, with the <code>--wiki</code>{' '}
      and <code>--contact</code> of a live run.
    </>
  );
}

export function Review(): JSX.Element {
  const [{ params }, name] = [useAddress(), useStore(reviewer)];
  const request = requestOf(params);
  const asked = useAnswer('queue', request);
  useEffect(forgetStandings, [JSON.stringify(request)]);
  useTitle('Review');
  const choosing = (param: string): { chosen: string; choose: (value: string) => void } => ({
    chosen: params.get(param) ?? '',
    choose: (value) => choose({ [param]: value }),
  });
  const batchOf = (queue: ApiResponse<'queue'>): JSX.Element => {
    const { facts, total } = queue;
    const next = (): void => {
      const after = `${facts.at(-1)?.confidence}_${facts.at(-1)?.id}`;
      shownBefore.set(after, [...(request.shown ?? []), ...facts.map(({ id }) => id)].slice(-MOST_SHOWN));
      choose({ after });
    };
    const first = request.order === 'teaching' ? 'most instructive' : 'surest';
    return (
      <Batch
        title={`${number(facts.length)} of ${number(total)}, the ${first} first`}
        facts={facts}
        ending={<Ending {...{ request, queue }} />}
        next={facts.length ? next : undefined}
      />
    );
  };
  return (
    <>
      <div class="row">
        <Choice label="Verdict" options={VERDICTS} {...choosing('verdict')} />
        <Choice label="Order" options={ORDERS} {...choosing('order')} />
        <Select
          label="Status"
          options={[['', request.verdict ? 'Any status' : 'All but the known'], ...Object.entries(STATUSES)]}
          {...choosing('status')}
        />
        <PropertySelect counts={asked.last?.properties ?? []} {...choosing('property')} />
      </div>
      <div class="row small spread">
        {asked.answer && !request.verdict ? <Progress {...asked.answer} /> : <span />}
        <label class="quiet">
          Your name{' '}
          <input
            defaultValue={name}
            maxLength={100}
            size={16}
            onChange={({ currentTarget }) =>
              reviewer.set((currentTarget.value = currentTarget.value.trim() || name))
            }
          />
        </label>
      </div>
      <Loaded asked={asked}>{batchOf}</Loaded>
    </>
  );
}
