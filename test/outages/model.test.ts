// A site whose truth is known changes from day to day, with outages, overlapping runs and kills in between.
import { expect, test } from "bun:test";
import { SeededRandom } from "../../src/base/random.ts";
import { BINARY } from "../support/binary.ts";
import { type Manual, manual, markerOf, OUTAGES } from "./world.ts";

const DAYS = Number(process.env.FUZZ_SECONDS) / 2 || 6;
const SEED = process.env.FUZZ_SECONDS ? Date.now() % 1e6 : 0;

/** Ends the process at one of its first requests. */
async function killed(web: Manual, args: string[], requests: number) {
  const child = Bun.spawn([BINARY, ...args, "--store", web.store], { env: {}, stdout: "ignore", stderr: "ignore" });
  let left = requests;
  web.state.onRequest = () => left-- === 0 && child.kill("SIGKILL");
  await child.exited;
  web.state.onRequest = () => {};
}

function differences(before: Map<string, number>, now: Map<string, number>) {
  const changeOf = (path: string) =>
    !before.has(path) ? "added" : !now.has(path) ? "removed" : before.get(path) !== now.get(path) && "changed";
  const paths = [...new Set([...before.keys(), ...now.keys()])];
  return paths.flatMap((path) => (changeOf(path) ? `${changeOf(path)} ${path}` : [])).sort();
}

test.concurrent.each([0, 1])(
  `nothing is lost, missed or invented (site %d, seed ${SEED})`,
  async (number) => {
    using web = await manual({ isListed: number === 0 });
    const { pages, state, site } = web;
    const random = new SeededRandom();
    for (let skipped = 0; skipped < SEED + 100 * number; skipped++) random.below(2);
    const pick = <T>(items: T[]) => items[random.below(items.length)];
    const allMarkers = (of: Map<string, number>) =>
      [...of].map(([path, version]) => markerOf(path, version + 1)).join(" ");
    const outages = Object.entries(OUTAGES);
    await Promise.all([web.changes(), web.save()]);

    for (let day = 0; day < DAYS; day++) {
      const [told, files] = [new Map(pages), web.files()];
      const [name, outage] = outages[(2 * day + number + SEED) % outages.length];
      const when = `day ${day}, ${name}`;
      state.outage = outage;
      await killed(
        web,
        pick([
          ["save", site.origin, web.copy],
          ["ask", site.origin, "tea", "--refresh"],
        ]),
        3 + random.below(10),
      );
      const during = await Promise.all([web.changes(), web.save(), web.ask(allMarkers(told), { refresh: true })]);
      expect([when, during.map(({ complete }) => complete)]).toEqual([when, [false, false, false]]);
      expect([when, during[0].lines, during[2].paths, web.files()]).toEqual([when, [], [...told.keys()].sort(), files]);

      state.outage = undefined;
      const others = () => [...pages.keys()].filter((path) => path !== "/p/1");
      pages.delete(pick(others()));
      for (const path of [pick(others()), pick(others())]) pages.set(path, (pages.get(path) ?? 0) + 1);
      pages.set(`/p/new-${day}`, 0);
      await killed(
        web,
        pick([
          ["changes", site.origin, "--content"],
          ["save", site.origin, web.copy],
        ]),
        3 + random.below(8),
      );
      if (day % 2) await web.changes({ name: "another", content: false });
      const [changes, saved] = await Promise.all([web.changes(), web.save()]);
      expect([when, changes.lines, changes.complete, saved.complete]).toEqual([
        when,
        differences(told, pages),
        true,
        true,
      ]);
      const asked = await web.ask(`${allMarkers(pages)} ${allMarkers(told)}`);
      expect([when, asked.paths, asked.complete]).toEqual([when, [...pages.keys()].sort(), true]);
      const copy = web.files();
      expect(Object.keys(copy)).toHaveLength(pages.size + 1);
      for (const [path, version] of pages) expect(copy[`${path.slice(1)}.md`]).toContain(markerOf(path, version + 1));
    }
  },
  120_000 * DAYS,
);
