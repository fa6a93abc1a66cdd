import type { JSX } from 'preact';
import type { TimeBucket } from '../../../../monitor/activity.js';
import type { ApiResponse } from '../../api.js';
import { go, useAddress, useTitle } from '../address.js';
import { useAnswer } from '../ask.js';
import { Choice } from '../controls.js';
import { Empty, Failure, Loaded, moment, number, Panel, percent, Table } from '../parts.js';
import { FilterPanel } from './filter-panel.js';
import { describeSilence, describeWorkers } from './health.js';
import { LineChart, type Series } from './line-chart.js';

const POLLING = { everyMs: 5000, patienceMs: 30_000 };
const SPANS: [minutes: string, name: string][] = [
  ['20', '20 min'],
  ['60', '1 hour'],
  ['360', '6 hours'],
  ['1440', '1 day'],
];

type Overview = ApiResponse<'overview'>;

function Figures({
  status: { revisions, lag, pages, facts, model, filter, deadLetters },
}: Overview): JSX.Element {
  const figures = [
    [
      'Active facts',
      number(facts.active),
      `${facts.rejected ? `${number(facts.rejected)} of them rejected, ` : ''}${number(facts.retracted)} retracted`,
    ],
    ['Pages', number(pages), `from ${number(revisions)} revisions`],
    ['Lag', number(lag), 'revisions waiting'],
    [
      'Model',
      model.epoch ? String(model.epoch) : 'None',
      `after ${number(model.rounds)} training round${model.rounds === 1 ? '' : 's'}`,
    ],
    [
      'Labels dropped',
      filter.seen ? percent(filter.dropped / filter.seen) : '–',
      `of ${number(filter.seen)}`,
    ],
    ['Dead letters', number(deadLetters), 'set aside'],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
          <dd class="quiet">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

function Charts({ buckets, stepMs, promotions }: Overview): JSX.Element {
  const aMinute = (name: string, key: Exclude<keyof TimeBucket, 'lag'>): Series => ({
    name,
    points: buckets.map((one) => ({ x: one.from, y: Math.round((one[key] * 600_000) / stepMs) / 10 })),
  });
  let lag: number | null = null;
  const charts: [string, Series[]][] = [
    [
      'Throughput, a minute',
      [
        aMinute('Revisions read', 'read'),
        aMinute('Built', 'built'),
        aMinute('Pages refreshed', 'refreshed'),
        aMinute('Dead letters', 'deadLetters'),
      ],
    ],
    [
      'Lag, in revisions',
      [{ name: 'Waiting', points: buckets.map((one) => ({ x: one.from, y: (lag = one.lag ?? lag) })) }],
    ],
    ['Facts, a minute', [aMinute('Added', 'added'), aMinute('Retracted', 'retracted')]],
  ];
  const markers = promotions.map(({ epoch, time }) => ({
    x: time - (time % stepMs),
    name: `model ${epoch}`,
  }));
  const xText = (time: number): string =>
    new Date(time).toLocaleTimeString(undefined, { timeStyle: 'short' });
  return (
    <div class="thirds">
      {charts.map(([label, series]) => (
        <div key={label}>
          <h3>{label}</h3>
          <LineChart {...{ label, series, markers, xText }} xStep={15 * stepMs} />
        </div>
      ))}
    </div>
  );
}

function DeadLetters({ deadLetters, status }: Overview): JSX.Element {
  return (
    <Panel title="Newest dead letters">
      <Table columns={['When', 'Where', 'Why']}>
        {deadLetters.map(({ id, at, position, reason }) => (
          <tr key={id}>
            <td>{moment(at)}</td>
            <td>{position}</td>
            <td>{reason}</td>
          </tr>
        ))}
      </Table>
      <p class="quiet">
        {status.deadLetters > deadLetters.length && (
          <>
            <code>factstream dead-letters list</code> gives all {number(status.deadLetters)}.{' '}
          </>
        )}
        Mend the cause, then run <code>factstream dead-letters replay --all</code>.
      </p>
    </Panel>
  );
}

export function Monitor(): JSX.Element {
  const { params } = useAddress();
  const [minutes = '20'] = SPANS.find(([minutes]) => minutes === params.get('minutes')) ?? [];
  useTitle('Monitor');
  return (
    <Loaded asked={useAnswer('overview', { minutes: Number(minutes) }, POLLING)} keep>
      {(overview) => {
        const { health, status, buckets, deadLetters } = overview;
        return (
          <>
            {[...health.problems, ...health.silent.map(describeSilence)].map((problem) => (
              <Failure key={problem} message={problem} />
            ))}
            {!status.revisions && !status.pages && !status.lag && (
              <Empty>
                Nothing has been read yet. Start with <code>factstream run --input FILE --wikidata DUMP</code>
                , or see a sample with <code>factstream demo</code>.
              </Empty>
            )}
            <Figures {...overview} />
            <Panel
              title="Activity"
              tools={
                <Choice
                  label="Time span"
                  options={SPANS}
                  chosen={minutes}
                  choose={(minutes) => go({ minutes })}
                />
              }
            >
              <p class="quiet">
                {describeWorkers(health)}
                {!health.workers.length && ` The charts end at ${moment(buckets.at(-1)?.from ?? 0)}.`}
              </p>
              <Charts {...overview} />
            </Panel>
            <FilterPanel {...overview} />
            {deadLetters.length > 0 && <DeadLetters {...overview} />}
          </>
        );
      }}
    </Loaded>
  );
}
