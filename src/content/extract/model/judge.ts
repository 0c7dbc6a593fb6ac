// `make extractor` fits trees.json. Do so again after any change to a feature, or to the blocks that it is given.

import type { Layout } from "../layout.ts";
import type { Features } from "./columns.ts";
import { companyColumns } from "./company.ts";
import { entryColumns } from "./entries.ts";
import { addOpinions, chanceOf, type Tree } from "./forest.ts";
import { positionColumns } from "./position.ts";
import { settingColumns } from "./setting.ts";
import TREES from "./trees.json";
import { wordingColumns } from "./wording.ts";

/** The first forest judges each block by itself. The second corrects that by how the blocks around it fared. */
export interface Model {
  first: Tree[];
  second: Tree[];
}

export function ownColumns(layout: Layout): Features {
  return { ...wordingColumns(layout), ...settingColumns(layout), ...entryColumns(layout), ...positionColumns(layout) };
}

/** For each block, the chance that it is main content. */
export function judge(layout: Layout, model: Model = TREES): Float32Array {
  const columns = ownColumns(layout);
  const odds = addOpinions(model.first, columns, new Float32Array(layout.blocks.length));
  return addOpinions(model.second, { ...columns, ...companyColumns(layout, odds.map(chanceOf)) }, odds).map(chanceOf);
}
