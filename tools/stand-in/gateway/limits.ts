/** Wikimedia's limits for an anonymous client, and the stand-in's own bounds. A test may replace any of them. */
export const LIMITS = {
  perMinute: 200,
  perMinuteWithoutContact: 10,
  perSecond: 4,
  inFlight: 1,
  maxlagWaitMs: 5_000,
  slowReplyMs: 1_000,
  slowReplyWaitMs: 5_000,
  values: 50,
  listItems: 500,
  resultBytes: 12_582_912,
  urlBytes: 8_192,
  maxEntityNumber: 2_147_483_647,
  streamConnections: 2,
  streamCutMs: 15 * 60_000,
  streamEventsPerSecond: Infinity,
  latencyMs: 0,
  eventsPerTopic: 100_000,
};
export type Limits = typeof LIMITS;
