/** Of a text that is pasted to be read. It takes a few seconds of one core. */
export const MOST_CHARACTERS = 10_000;

/** Each page of a query's rows costs the reading of those before it. */
export const MOST_QUERY_PAGES = 100;
