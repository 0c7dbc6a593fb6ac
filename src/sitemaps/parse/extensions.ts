// Google's image, video, news and hreflang extensions, from an entry's details.
import type { ExtensionFields, Extensions } from "../../schemas/list.ts";
import type { DetailElement } from "./details.ts";

/** Elements that may stand several times in a video, and the lists that they make. */
const LISTS = new Map([
  ["tag", "tags"],
  ["price", "prices"],
]);

/** Children become fields by their names; an attribute `a` of a child `c` becomes `c_a`. */
function fieldsOf(element: DetailElement): ExtensionFields {
  const fields = new Map<string, ExtensionFields[string]>();
  for (const child of element.children) {
    const list = LISTS.get(child.name);
    if (list && !fields.has(list)) fields.set(list, []);
    const listed = list && fields.get(list);
    if (child.children.length > 0) fields.set(child.name, fieldsOf(child));
    else if (child.text && Array.isArray(listed)) listed.push(child.text);
    else if (child.text && !fields.has(child.name)) fields.set(child.name, child.text);
    for (const [name, value] of child.attributes) {
      if (!name.startsWith("xmlns")) fields.set(`${child.name}_${name}`, value);
    }
  }
  return Object.fromEntries(fields);
}

export function extensionsOf(entry: DetailElement | undefined): Extensions {
  const found: Extensions = {};
  for (const element of entry?.children ?? []) {
    const [hreflang, href] = [element.attributes.get("hreflang"), element.attributes.get("href")];
    if (element.name === "news") {
      found.news ??= fieldsOf(element);
    } else if (element.name === "image" || element.name === "video") {
      const key = element.name === "image" ? "images" : "videos";
      found[key] ??= [];
      found[key].push(fieldsOf(element));
    } else if (element.name === "link" && hreflang && href) {
      found.alternates ??= [];
      found.alternates.push({ hreflang, href });
    }
  }
  return found;
}
