/** The Cypher condition that the fact bound to `variable` was not rejected in review. */
export const notRejected = (variable: string): string => `coalesce(${variable}.verdict, '') <> 'rejected'`;
