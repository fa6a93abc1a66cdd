/** A seeded source of choices (Park and Miller's generator), so that the sample is the same everywhere. */
export function seededRandom(seed) {
  let state = seed;
  const fraction = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const between = (low, high) => low + Math.floor(fraction() * (high - low + 1));
  const pick = (options) => options[between(0, options.length - 1)];
  return {
    between,
    pick,
    chance: (probability) => fraction() < probability,
    pickOther: (options, taken) => pick(options.filter((option) => option !== taken)),
    shuffled: (options) =>
      options
        .map((option) => ({ option, order: fraction() }))
        .sort((a, b) => a.order - b.order)
        .map(({ option }) => option),
  };
}
