import { originOf, pathEndOf } from "../../base/urls.ts";
import { LANGUAGE_TAG } from "../../rank/words/languages.ts";
import { pathKeyOf, tidied } from "../../urls/names.ts";

/** What follows the top of a site in the other names of its home page, like `/de/` and `/home.php`. */
const HOME_NAME = new RegExp(
  `^(?:/${LANGUAGE_TAG})?(?:/(?:home(?:page)?|index|default))?(?:\\.(?:html?|php|aspx?))?$`,
  "i",
);

/** Whether an address names the home page of the site in `directory`, or of its host, in any language. */
export function isHomePage(url: string, directory = `${originOf(url)}/`): boolean {
  const stem = pathKeyOf(url);
  return [directory, `${originOf(directory)}/`].some((top) => {
    const rest = stem.slice(pathKeyOf(top).length);
    return stem.startsWith(pathKeyOf(top)) && !rest.startsWith(".") && HOME_NAME.test(rest);
  });
}

/** Whether a query may choose another page than the path alone, as in `/?p=12`. */
export function hasQuery(url: string): boolean {
  const address = tidied(url);
  return address[pathEndOf(address)] === "?";
}
