/**
 * The servers that this test run may use and wipe, or `undefined` where there is none: skip those tests.
 * The global setup starts a server only if a selected test file, or a helper that it imports, names its constant.
 */
export const kafkaBrokers: string | undefined = process.env.FACTSTREAM_TEST_KAFKA || undefined;
export const neo4jUri: string | undefined = process.env.FACTSTREAM_TEST_NEO4J || undefined;
export const mediawikiUrl: string | undefined = process.env.FACTSTREAM_TEST_MEDIAWIKI || undefined;
