// How a passage's place is shown.

import { shortened } from "../../base/urls.ts";
import type { Passage } from "./split.ts";

const LONGEST_HEADING = 100;
const MOST_HEADINGS = 3;

export function addressOfPassage(url: string, { anchor }: Passage): string {
  return anchor === undefined ? url : `${url}#${encodeURI(anchor.toWellFormed())}`;
}

export function headingOfPassage({ headings }: Passage): string {
  return headings
    .slice(-MOST_HEADINGS)
    .map((heading) => shortened(heading, LONGEST_HEADING))
    .join(" > ");
}
