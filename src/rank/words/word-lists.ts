/** Words that carry a question or hold a sentence together, folded. They refine a match but never make one. */
export const FILLER_WORDS =
  "a about am an and any are as at be been being but by can could d did do does doing find for from had has have how " +
  "i if in into is it its ll m me my need of on or our please re s shall should show so some t tell than that the " +
  "their them then there these they this those to ve via want was we were what when where which who whom why will " +
  "with would you your " +
  "au aux avec comment dans de des du en est et l la le les ou par pour que quel quelle qui sur un une " +
  "das dem den der die ein eine fur ich im ist mit und von wie wo zu zum " +
  "como con del di el il las los para per por una y dlya iz kak na po v " +
  "的 了 是 在 和 与 吗 呢 我 中 如何 怎么 怎样 什么 为什么 哪里 关于 一个 " +
  "の は が を に で と も へ か や する したい です ます について には とは どう";

export const FILLERS: ReadonlySet<string> = new Set(FILLER_WORDS.split(" "));

/** Words that say little about which page is wanted: "use" in "how to use themes". */
export const VAGUE_WORDS =
  "add change changed changes create get info information make new notes page site use using version way website work";

/** Words that ask for the newest of the matching pages. */
export const RECENCY_WORDS = "latest newest recent";

/** Abbreviations that are too short to be told from accidental prefixes ("car" is not short for "cartography"). */
export const ABBREVIATIONS =
  "app arg auth calc cert cmd conf dep desc dev dict dir doc env eval exec func gen geo gov impl info init int lang " +
  "lib max min nav num org perf pref prod prop ref repo req spec stat sync sys tech temp util var";

/** Groups of words that sites and their visitors use for one another: abbreviations, irregular forms, synonyms. */
export const EQUIVALENTS =
  "kubernetes k8s, javascript js, typescript ts, python py, tensorflow tf, database db, configuration cfg, " +
  "internationalization i18n, localization l10n, accessibility a11y, message msg, package pkg, management mgmt, " +
  "versus vs, mac macos osx, postgres postgresql, golang go, " +
  "man men mens, woman women womens, child children kids, person people, build built, write written, run ran, " +
  "index indices, analysis analyze analyse, grey gray, " +
  "price pricing cost fees, job career vacancy, login signin, signup register, delete remove, " +
  "changelog history, image picture photo, install setup, settings configuration options, " +
  "troubleshooting problem error debug, bug issue, tutorial guide, upgrade migrate, start begin quickstart, " +
  "old legacy, shipping delivery, refund returns, team people staff, contribute involved";
