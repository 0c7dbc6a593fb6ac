import type { Features } from "../../src/content/extract/model/columns.ts";
import {
  addLogOdds,
  chanceOf,
  type Model,
  neighbourColumns,
  type Tree,
} from "../../src/content/extract/model/judge.ts";
import { boost, type Schedule, seededRandom } from "./boost.ts";
import type { LabelledPage } from "./pages.ts";

const FIRST: Schedule = { trees: 320, rate: 0.07, caution: 0.5 };
const SECOND: Schedule = { trees: 50, rate: 0.06, caution: 1 };
/** Lighter blocks, such as the items of menus, are most of the rows. A sample of them will do. */
const MIN_WEIGHT = 0.01;

export const FOLDS = [0, 1, 2, 3, 4];

/** Pages of one site stay together. */
export function foldOf({ site }: Pick<LabelledPage, "site">): number {
  const hash = Number(Bun.hash(site) % 20n);
  return hash >= 16 ? 4 : hash % 4;
}

type Judged = LabelledPage & { odds: Float32Array };

function fit(pages: Judged[], schedule: Schedule): Tree[] {
  const random = seededRandom();
  const rows = pages.flatMap((page) =>
    [...page.weights.keys()].filter((row) => page.weights[row] > random() * MIN_WEIGHT).map((row) => ({ page, row })),
  );
  const gather = (valuesOf: (page: Judged) => ArrayLike<number>): Float32Array =>
    Float32Array.from(rows, ({ page, row }) => valuesOf(page)[row]);
  const columns: Features = Object.fromEntries(
    Object.keys(pages[0].columns).map((name) => [name, gather((page) => page.columns[name])]),
  );
  const weights = gather((page) => page.weights).map((weight) => Math.max(weight, MIN_WEIGHT));
  return boost(
    { columns, weights, labels: gather((page) => page.labels), odds: gather((page) => page.odds) },
    schedule,
  );
}

export function train(labelled: LabelledPage[]): Model {
  const pages = labelled.map((page) => ({ ...page, odds: new Float32Array(page.labels.length) }));
  // The second forest must learn from the mistakes that the first makes on sites that it has not seen.
  const judged = [...Map.groupBy(pages, foldOf)].flatMap(([fold, unseen]) => {
    const forest = fit(
      pages.filter((page) => foldOf(page) !== fold),
      FIRST,
    );
    return unseen.map((page) => {
      const odds = addLogOdds(forest, page.columns, page.odds.slice());
      return { ...page, odds, columns: { ...page.columns, ...neighbourColumns(page.layout, odds.map(chanceOf)) } };
    });
  });
  return { first: fit(pages, FIRST), second: fit(judged, SECOND) };
}
