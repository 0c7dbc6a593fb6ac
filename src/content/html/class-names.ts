// What class names say of an element. Both tables give bit masks, because a page needs thousands of look-ups.

const BRANCHES = 128;

/** A trie of ASCII words, each with some bits. It finds them, in any case, without cutting them out of their text. */
class WordTree {
  static readonly NOWHERE: number = 0;
  static readonly ROOT: number = 1;
  readonly #branches: Uint16Array;
  readonly #bits = [0, 0];

  /** The words are in lower case. */
  constructor(words: (readonly [word: string, bits: number])[]) {
    this.#branches = new Uint16Array(words.reduce((nodes, [word]) => nodes + word.length, 2) * BRANCHES);
    for (const [word, bits] of words) {
      let node = WordTree.ROOT;
      for (const character of word) {
        const [lower, upper] = [character, character.toUpperCase()].map((form) => node * BRANCHES + form.charCodeAt(0));
        node = this.#branches[lower] || this.#bits.push(0) - 1;
        this.#branches[lower] = this.#branches[upper] = node;
      }
      this.#bits[node] |= bits;
    }
  }

  /** The node that a part of `text` leads to from another. */
  follow(from: number, text: string, start: number, end: number): number {
    let node = from;
    for (let at = start; at < end && node; at++) {
      const code = text.charCodeAt(at);
      node = code < BRANCHES ? this.#branches[node * BRANCHES + code] : WordTree.NOWHERE;
    }
    return node;
  }

  /** The bits of the word that ends at this node, or 0. */
  bitsAt(node: number): number {
    return this.#bits[node];
  }
}

function bitsFor<Name extends string>(table: Record<Name, string>): [Record<Name, number>, WordTree] {
  const entries = Object.entries<string>(table);
  const tree = new WordTree(
    entries.flatMap(([, words], index) => words.split(/\s+/).map((word) => [word, 1 << index] as const)),
  );
  return [Object.fromEntries(entries.map(([name], index) => [name, 1 << index])) as Record<Name, number>, tree];
}

/** How an element is shown, by the whole class names that themes and highlighters have in common. */
const [Style, STYLES] = bitsFor({
  decoration: `headerlink hash-link doc-anchor skip-link linenodiv line-numbers-rows line-numbers-wrapper copy-button copybutton
    copy-btn copybtn clipboard-button mw-editsection mw-jump-link katex-html mwe-math-fallback-image-inline
    mwe-math-fallback-image-display mathjax_preview twoslash-popup-container ttc hideme`,
  sourceLink: "src srclink viewcode-link",
  foldedCode: "boring",
  iconFont: `material-icons material-icons-outlined material-icons-round material-icons-sharp material-symbols
    material-symbols-outlined material-symbols-rounded material-symbols-sharp google-symbols`,
  forScreenReaders: `sr-only visually-hidden visuallyhidden u-visually-hidden screen-reader-text screen-reader-only
    show-for-sr element-invisible`,
  lineNumber: "lineno linenos line-number linenumber ln lnt gutter rouge-gutter hljs-ln-numbers",
  line: "line token-line code-line ec-line",
  languageLabel: "lang language-id language-name example-header",
  hidden: "hidden d-none dropdown-menu dropdown-pane dropdown-panel",
  callout: `admonition theme-admonition callout markdown-alert custom-block starlight-aside notecard note tip warning caution
    important danger`,
  calloutTitle: "admonition-title callout-title markdown-alert-title custom-block-title starlight-aside__title",
  signature: "sig sig-name descname signature code-header",
  signatureBlock: "tsd-signature member-signature type-signature",
  badge: "badge chip pill tag stab since vpbadge sl-badge tsd-tag",
  /** It names what follows it, as a question or a tab's label does. */
  lead: "faq-question accordion-header accordion-title",
  answer: "faq-answer",
  addedLine: "add ins",
  removedLine: "remove del",
  tabPanel: "tab-pane tab tab-panel tabpanel tab-item",
  tabList: "nav-tabs",
  headerCell: "table-header",
  maskedAddress: "__cf_email__",
});

/** What an element is for, by the words in its names. Two words in a row count as one too, as in "side-bar". */
const [Topic, TOPICS] = bitsFor({
  breadcrumb: "breadcrumb breadcrumbs crumbs",
  contents: "toc ofcontents thispage tableofcontents",
  pager: "pager pagination prevnext nextprev andprev paging pagenav navheader navfooter",
  footer: "footer printfooter copyright colophon",
  chrome: "navbar navbox masthead toolbar topbar skip searchbox searchform searchbar catlinks noprint",
  pageTools: "pageedit editthis editlink editpage editmeta lastupdate lastupdated lastmod lastmodified feedback",
  subscription: "newsletter subscribe subscription signup optin mailchimp",
  consent: "consent cookie cookies gdpr onetrust cookiebanner",
  advert: "ad ads advert advertisement advertising sponsor sponsored promo outbrain taboola",
  sharing: "share sharing social sharedaddy follow",
  navigation: "nav navigation menu sidenav dropdown submenu megamenu",
  sidebar: "sidebar aside rail widget widgets",
  overlay: "modal popup overlay drawer dialog lightbox tooltip popover offcanvas",
  related: "related recommended recommendations popular trending recent latest similar upsell alsolike readnext",
  comments: "comment comments disqus respond",
  thread: "reply replies answer answers question message thread topic forum cooked postbody bbwrapper",
  byline: "author byline bio meta date time timestamp published avatar user username profile signature",
  tags: "tags categories taxonomy cat labels",
  caption: "caption credit credits figure gallery photo slideshow video",
  header: "header head",
  content: "content main body text prose markdown richtext rte wysiwyg",
  story: "article post entry story blog",
  storyBody:
    "articlebody articlecontent articletext postcontent entrycontent storybody storycontent bodytext blogcontent",
  product: "product products price sku",
  description: "description desc details specs specifications features overview summary excerpt intro faq accordion",
  review: "review reviews rating testimonial testimonials",
  card: "card item teaser tile grid listing result results",
  control: "button btn cta action actions form filter filters facet sort login cart vote",
  hero: "hero banner title heading headline",
  carousel: "carousel slider swiper slick slide",
  callout: "note tip warning caution danger important info admonition callout alert footnote footnotes",
});

export { Style, Topic };

/** Utility, state and subject classes name no purpose, and nor do those that keep an anchor clear of the menu bar. */
const NO_PURPOSE = /[:[(]|^(?:has|with|no|tag|category|is)-|^anchor/;

function isUpperAt(text: string, at: number): boolean {
  return at < text.length && text.charCodeAt(at) >= 65 && text.charCodeAt(at) <= 90;
}

function isLowerAt(text: string, at: number): boolean {
  return at < text.length && text.charCodeAt(at) >= 97 && text.charCodeAt(at) <= 122;
}

/** Where the word at `start` ends, in a name such as "site-nav", "siteNav" or "APINav". */
function wordEnd(names: string, start: number): number {
  let end = start;
  while (isUpperAt(names, end)) end++;
  if (end - start > 1) return isLowerAt(names, end) ? end - 1 : end;
  while (isLowerAt(names, end)) end++;
  return end;
}

function topicsOfName(names: string, start: number, end: number): number {
  let topics = 0;
  let previous = WordTree.NOWHERE;
  for (let from = start; from < end; ) {
    const to = wordEnd(names, from);
    if (to > from) {
      const word = TOPICS.follow(WordTree.ROOT, names, from, to);
      topics |= TOPICS.bitsAt(word) | TOPICS.bitsAt(TOPICS.follow(previous, names, from, to));
      previous = word;
    }
    from = Math.max(to, from + 1);
  }
  return topics && !NO_PURPOSE.test(names.slice(start, end)) ? topics : 0;
}

export interface Meaning {
  styles: number;
  topics: number;
}

/** `names` is the value of a `class` or an `id`. */
export function meaningOf(names: string): Meaning {
  const meaning = { styles: 0, topics: 0 };
  for (let start = 0, end = 0; start < names.length; start = ++end) {
    while (end < names.length && names.charCodeAt(end) > 32) end++;
    meaning.styles |= STYLES.bitsAt(STYLES.follow(WordTree.ROOT, names, start, end));
    meaning.topics |= topicsOfName(names, start, end);
  }
  return meaning;
}
