/** To a tenth, where `started` is from `performance.now`. */
export const secondsSince = (started: number): number => Math.round((performance.now() - started) / 100) / 10;
