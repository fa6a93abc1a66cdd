import { Connection } from './connection.js';
import { PAGE_CHANGE, pageChange, siteOf, VISIBILITY_CHANGE } from './events.js';
import { ConnectionDropped, json } from './replies.js';
import { inSeconds, measure } from './revisions.js';
import { Topic } from './topic.js';

const DATA_CENTRES = ['eqiad', 'codfw'];
const EXAMPLE_PAGE = { id: 1, ns: 0, title: 'Example' };

/** EventStreams. The acts that damage a connection touch those that are open, and no later one. */
export class Stream {
  #topics;
  #connections = new Set();
  #published = 0;
  #switchovers = 0;
  #frozenTime;
  #ourLatestPage = EXAMPLE_PAGE;
  #site;
  #limits;
  #log;

  constructor({ site, limits, log }) {
    const topicsOf = (name) =>
      DATA_CENTRES.map((centre) => new Topic(`${centre}.${name}`, limits.eventsPerTopic));
    this.#topics = new Map([PAGE_CHANGE, VISIBILITY_CHANGE].map((name) => [name, topicsOf(name)]));
    this.#site = site;
    this.#limits = limits;
    this.#log = log;
  }

  get connections() {
    return this.#connections.size;
  }

  /**
   * Even keys go through one data centre and odd keys through the other.
   * @param {(time: number) => object} build Makes the event each time that it is sent, so history is small.
   */
  publish(stream, key, build) {
    const id = `00000000-0000-4000-8000-${String(++this.#published).padStart(12, '0')}`;
    const topic = this.#topics.get(stream)[(key + this.#switchovers) % DATA_CENTRES.length];
    topic.append({ time: this.#frozenTime ?? Date.now(), stream, id, build });
    this.#each((connection) => connection.wake());
  }

  publishChange(site, change) {
    if (site === this.#site) this.#ourLatestPage = change.page;
    this.publish(PAGE_CHANGE, change.page.id, (time) => pageChange(site, change, time));
  }

  /** An event that passes for an edit of the page that last changed, but for its `meta.domain`. */
  canary() {
    this.#publishFalseEdit({ ...this.#site, domain: 'canary' }, this.#ourLatestPage);
  }

  /** Another wiki's edit, by default to a page with the id of the one that last changed here. */
  foreign({ wiki = this.#site.id === 'dewiki' ? 'frwiki' : 'dewiki', pageId = this.#ourLatestPage.id } = {}) {
    this.#publishFalseEdit(siteOf(wiki), { id: pageId, ns: 0, title: 'Anderswo' });
  }

  /** Gives every event of `act` one timestamp. */
  sameMillisecond(act) {
    this.#frozenTime = Date.now();
    try {
      return act();
    } finally {
      this.#frozenTime = undefined;
    }
  }

  /** Swaps the data centres, so that a page's later events can overtake its earlier ones. */
  switchover() {
    this.#switchovers++;
  }

  /** Lets the whole history expire. */
  expire() {
    for (const topic of [...this.#topics.values()].flat()) topic.trim(0);
  }

  /** Ends the response cleanly, now or `after` so many more events. */
  cut({ after = 0 } = {}) {
    this.#each((connection) => connection.cut(after));
  }

  drop() {
    this.#each((connection) => connection.fail(new ConnectionDropped()));
  }

  error() {
    const data = JSON.stringify({ name: 'KafkaError', message: 'Local: Broker transport failure' });
    this.#each((connection) => connection.interject(`event: error\ndata: ${data}\n\n`));
    this.cut();
  }

  /** Like a dead route: nothing more arrives, not even the cut. */
  stall() {
    this.#each((connection) => connection.stall());
  }

  garbage(data = '{"wiki_id":"') {
    this.#each((connection) => connection.interject(`event: message\ndata: ${data}\n\n`));
  }

  connect(names, { params, headers }, signal) {
    const unknown = names.filter((name) => !this.#topics.has(name));
    if (unknown.length > 0) return problem(400, 'Stream Not Found', `Invalid streams: ${unknown}`);
    const since = /^\d+$/.test(params.since)
      ? Number(params.since)
      : params.since && Date.parse(params.since);
    if (Number.isNaN(since)) return problem(400, 'Invalid timestamp', `since=${params.since}`);
    const positions = headers['last-event-id'] && parsePositions(headers['last-event-id']);
    if (positions === null) return problem(400, 'Invalid Last-Event-ID', headers['last-event-id']);
    if (this.connections >= this.#limits.streamConnections) {
      this.#log.violation('stream-connections', 'events', `${this.connections + 1} at once`);
      return problem(429, 'Too Many Concurrent Connections From Your Client IP', 'Close one first.');
    }

    const wanted = ({ name }) =>
      positions
        ? (positions.find(({ topic }) => topic === name) ?? {})
        : { timestamp: since === '' ? undefined : since };
    const topics = names.flatMap((name) => this.#topics.get(name));
    const connection = new Connection(
      topics.map((topic) => ({ topic, offset: topic.seek(wanted(topic)) })),
      {
        cutMs: this.#limits.streamCutMs,
        perSecond: this.#limits.streamEventsPerSecond,
        signal,
        onEnd: () => this.#connections.delete(connection),
      },
    );
    this.#connections.add(connection);
    return new Response(connection.body, { headers: { 'content-type': 'text/event-stream; charset=utf-8' } });
  }

  #publishFalseEdit(site, page) {
    const id = 2_000_000_000 + this.#published;
    const revision = { timestamp: inSeconds(Date.now()), ...measure('') };
    this.publishChange(site, {
      kind: 'edit',
      page: { ...page, latest: { ...revision, id, parentId: id - 1 } },
      before: { ...page, latest: { ...revision, id: id - 1 } },
    });
  }

  #each(act) {
    for (const connection of this.#connections) act(connection);
  }
}

const problem = (status, title, detail) => json({ status, title, detail }, status);

function parsePositions(text) {
  try {
    const positions = JSON.parse(text);
    const isPosition = ({ topic, partition, offset, timestamp }) =>
      typeof topic === 'string' && Number.isInteger(partition) && Number.isInteger(offset ?? timestamp);
    return positions.length > 0 && positions.every(isPosition) ? positions : null;
  } catch {
    return null;
  }
}
