import { unpack } from '../../dist/schemas/codec.js';
import { GroupsMessage } from '../../dist/schemas/groups.js';
import { DeadLetters } from '../../dist/src/log/dead-letters.js';
import { keyOf } from './input.js';

const MB = 2 ** 20;
/** What a worker may hold, after a full collection, beyond what it held at its first write. */
const MOST_GROWTH_MB = 32;
/** Against the undisturbed run's. */
const MOST_RSS_RATIO = 1.5;

const lastOfEachPage = (revisions) => [...new Map(revisions.map((one) => [keyOf(one), one])).values()];

const TOPICS = {
  // Of a page's revisions in one batch, only the newest teaches.
  groups: { read: (value) => unpack(GroupsMessage, value), owed: lastOfEachPage },
  'page-facts': { read: (value) => JSON.parse(value), owed: (revisions) => revisions },
};

/** The lines of `export`, and what the workers' memory did. */
export async function measure(deployment) {
  const facts = [];
  for await (const fact of (await deployment.graph()).activeFacts()) facts.push(JSON.stringify(fact));
  const samples = deployment.workers.map(({ memory }) => memory);
  const most = (bytes) => Math.round(Math.max(0, ...bytes) / MB);
  return {
    facts,
    isSampled: samples.some((own) => own.length > 1),
    growthMb: most(samples.flatMap((own) => own.map(({ live }) => live - own[0].live))),
    rssMb: most(samples.flat().map(({ rss }) => rss)),
  };
}

async function unsent(log, topic, revisions) {
  const name = (page, { revisionId, kind = 'edit' }) => `${keyOf(page)} ${revisionId} ${kind}`;
  const { read, owed } = TOPICS[topic];
  const missing = new Set(owed(revisions).map((revision) => name(revision, revision)));
  for await (const { value } of log.scan(topic)) {
    const { page, version } = read(value);
    missing.delete(name(page, version));
  }
  return missing.size;
}

/** All the ways in which a drill's end differs from an undisturbed run's, by the name of the check. */
export async function complaints(deployment, revisions, measured, undisturbed) {
  const log = await deployment.log();
  const beyond = (these, those) => {
    const known = new Set(those.facts);
    return these.facts.filter((fact) => !known.has(fact)).length;
  };
  const [missing, extra] = [beyond(undisturbed, measured), beyond(measured, undisturbed)];
  const letters = await new DeadLetters(log).list();
  const found = {
    input: !undisturbed.facts.length && 'the undisturbed run found no fact',
    facts:
      measured.facts.join() !== undisturbed.facts.join() &&
      `${missing} facts are missing, and ${extra} are extra`,
    letters: letters.length && `${letters.length} dead letters, the first because ${letters[0].reason}`,
    samples: !measured.isSampled && "no worker's memory was measured twice",
    growth: measured.growthMb > MOST_GROWTH_MB && `a worker's live memory grew by ${measured.growthMb} MB`,
    rss:
      measured.rssMb > MOST_RSS_RATIO * undisturbed.rssMb &&
      `a worker took ${measured.rssMb} MB, against ${undisturbed.rssMb} MB undisturbed`,
  };
  for (const topic of Object.keys(TOPICS)) {
    const count = await unsent(log, topic, revisions);
    found[topic] = count && `${count} revisions never reached ${topic}`;
  }
  return Object.fromEntries(Object.entries(found).filter(([, complaint]) => complaint));
}
