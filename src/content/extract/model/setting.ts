// Features of the elements around a block.

import { Topic } from "../../html/class-names.ts";
import { Holds } from "../../markup/element.ts";
import { type Layout, share } from "../layout.ts";
import { columnsByLevel, columnsOf, type Features } from "./columns.ts";

const LANDMARKS = "main article section aside nav header footer form figure table blockquote ul ol dl details a".split(
  " ",
);
const NAME_OF_ROLE = new Map([
  ["main", "main"],
  ["navigation", "nav"],
  ["banner", "header"],
  ["contentinfo", "footer"],
  ["complementary", "aside"],
]);

/** For each topic and landmark, how much of the page its nearest instance holds: a name on all of it says little. */
function ancestryColumns({ blocks, body }: Layout): Features {
  const column = (): Float32Array => new Float32Array(blocks.length);
  const byTopic = Object.keys(Topic).map(column);
  const byLandmark = new Map(LANDMARKS.map((name) => [name, column()]));
  const [isHidden, depth] = [column(), column()];
  blocks.forEach(({ element }, row) => {
    let seen = 0;
    for (let outer = element; outer.parent; outer = outer.parent) {
      const size = outer.text / body.text;
      const fresh = (outer.topics | outer.idTopics) & ~seen;
      for (let bits = fresh; bits; bits &= bits - 1) byTopic[31 - Math.clz32(bits & -bits)][row] = size;
      seen |= fresh;
      const landmark = byLandmark.get((outer.role && NAME_OF_ROLE.get(outer.role)) || outer.name);
      if (landmark) landmark[row] ||= size;
      if (outer.isHidden) isHidden[row] = 1;
      depth[row]++;
    }
  });
  return {
    ...Object.fromEntries(Object.keys(Topic).map((name, index) => [`named ${name}`, byTopic[index]])),
    ...Object.fromEntries(Array.from(byLandmark, ([name, values]) => [`in ${name}`, values])),
    isHidden,
    depth,
  };
}

export function settingColumns(layout: Layout): Features {
  const { blocks, body, enclosures, isInRegion, isFurniture } = layout;
  const elements = blocks.map(({ element }) => element);
  return {
    ...ancestryColumns(layout),
    ...columnsOf(elements, {
      isInRegion: (_, row) => isInRegion[row],
      isFurniture: (_, row) => isFurniture[row],
      isParagraph: ({ name }) => name === "p",
      isItem: ({ name }) => name === "li",
      isCode: ({ name }) => name === "pre",
      isCaption: ({ name, parent }) => name === "figcaption" || parent?.name === "figcaption",
      headingRank: ({ name, isHeading }) => (isHeading ? 7 - Number(name[1]) : 0),
      hasClass: ({ classes }) => classes !== "",
      hasImage: ({ holds }) => (holds & Holds.image) !== 0,
    }),
    ...columnsByLevel(enclosures, {
      length: ({ text }) => text,
      pageShare: ({ prose }) => share(prose, body.prose),
      linkShare: ({ linkText, text }) => share(linkText, text),
      hasImage: ({ holds }) => (holds & Holds.image) !== 0,
      hasField: ({ holds }) => (holds & Holds.field) !== 0,
      hasHeading: ({ holds }) => (holds & Holds.h1 ? 2 : (holds & Holds.heading) !== 0),
    }),
  };
}
