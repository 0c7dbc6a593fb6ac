// Tells a page that says "not found" although it answered 200.
import { bareWords, TITLE_SEPARATOR } from "./title.ts";
import type { PageSignals } from "./types.ts";

const PHRASES = [
  "(?:(?:the |this |that |your )?(?:requested )?(?:page|file|document|url|content|article|post|product|item) )?not found",
  "(?:the |this |that )?(?:requested )?page (?:you (?:were|are|re) looking for |you requested )?" +
    "(?:(?:can ?not|can t|could not|couldn t) be found|(?:was not|wasn t) found|(?:does not|doesn t) exist)",
  "(?:we )?(?:can ?not|can t|could not|couldn t) find (?:the|this|that) page",
  "nothing (?:was )?found|no such page",
  "(?:die )?(?:seite )?(?:wurde )?nicht gefunden|page (?:non trouvée|introuvable)|página no encontrada",
  "página não encontrada|pagina (?:non trovata|niet gevonden)|nie znaleziono strony|sidan hittades inte",
  "страница не найдена|sayfa bulunamadı|ページが見つかりません(?:でした)?|页面未找到|页面不存在|找不到页面|페이지를 찾을 수 없습니다",
].join("|");
const STATUS = "(?:(?:http )?(?:error|fehler|erreur) )?404(?: error)?";
const SAYS_NOT_FOUND = new RegExp(
  `^(?:(?:oops|whoops|sorry) )?(?:${STATUS}|(?:(?:${STATUS}|error) )?(?:${PHRASES})(?: ${STATUS})?)$`,
);
const NAMED_NOT_FOUND = /(?<![\da-z])404(?![\da-z])|not[-_]?found/i;
/** Characters. A longer page may be about the error, and not be one. */
const LONGEST_ERROR_PAGE = 1500;
/** Menus can make an error page long, but it has only a few sentences. */
const MAX_ERROR_PROSE = 600;

function saysOnlyThat(text: string | undefined): boolean {
  if (!text || text.length > 100) return false;
  return SAYS_NOT_FOUND.test(bareWords(text));
}

/** Like `/404.html`: whoever links to it means to. */
export function isNamedNotFound(url: string): boolean {
  return NAMED_NOT_FOUND.test(url.slice(url.lastIndexOf("/", url.length - 2)));
}

/** The page's title, heading or whole text, if it says nothing but that the page was not found. */
export function notFoundNotice(
  { title, heading, documentTitle, onlyWords, textLength, proseLength }: PageSignals,
  url: string,
): string | undefined {
  const isLong = textLength > LONGEST_ERROR_PAGE;
  if (proseLength > MAX_ERROR_PROSE || (isLong && isNamedNotFound(url))) return undefined;
  const parts = documentTitle?.split(TITLE_SEPARATOR) ?? [];
  // What stands after a dash may be the site's name, or the rest of an article's.
  const mayNameSite = heading === undefined || (!isLong && heading !== documentTitle);
  const beforeDash = mayNameSite ? [title, ...(parts.length === 2 ? parts : [])] : [];
  // A bar stands in no article's name, but a long page may have a number or a topic before it.
  const beforeBar = /^(.*?) \| /.exec(documentTitle ?? "")?.[1] ?? "";
  const ownName = !isLong || /\bpage\b/i.test(beforeBar) ? beforeBar : undefined;
  const words = onlyWords?.replaceAll("\n", " ").trim();
  return [heading, documentTitle, ...beforeDash, ownName, words].find(saysOnlyThat);
}
