import * as fc from "fast-check";

/** Seeded and quick in `make test`. `make fuzz` sets FUZZ_SECONDS, which a file's properties share, with fresh seeds. */
export function propertyChecker({ properties, seed, numRuns }: { properties: number; seed: number; numRuns: number }) {
  const fuzzMs = (Number(process.env.FUZZ_SECONDS ?? 0) * 1000) / properties;
  return async (property: Parameters<typeof fc.assert>[0]) => {
    const end = Date.now() + fuzzMs;
    await fc.assert(property, { seed, numRuns });
    while (Date.now() < end) await fc.assert(property, { numRuns });
  };
}
