// A generated manual, the same on every run: pages of 38 KB, most of it menus, with words as unevenly spread as real ones.
import { SeededRandom } from "../src/base/random.ts";

const VOCABULARY = 60_000;
const SYLLABLES = "ka lo mi nu pe ra so ti vu wa".split(" ");
const CHILDREN = 10;
const MENU_LINKS = 80;

function wordAt(rank: number): string {
  return [...String(rank + 10)].map((digit) => SYLLABLES[Number(digit)]).join("");
}

function pathOf(page: number): string {
  return page === 0 ? "/" : `/${wordAt(page % 40)}/${wordAt(page)}.html`;
}

export class Manual {
  readonly paths: string[];
  readonly #random = new SeededRandom();
  readonly #contents: string[];
  readonly #menu: string;

  constructor(pages: number) {
    this.paths = Array.from({ length: pages }, (_, page) => pathOf(page));
    const item = (path: string): string =>
      `<li class="tree-item tree-item--closed" data-label="${this.words(24)}"><span class="tree-icon" aria-hidden="true"></span>` +
      `<span class="tree-row"><a class="tree-link tree-link--internal" href="${path}">${this.words(3)}</a></span></li>\n`;
    this.#menu = `<nav><ul>${this.paths.slice(0, MENU_LINKS).map(item).join("")}</ul></nav>`;
    this.#contents = this.paths.map((_, page) => this.#content(page));
  }

  html(page: number): string {
    return `<!doctype html><html lang="en"><head><title>${wordAt(page)}</title></head><body>${this.#menu}<main>${this.#contents[page]}</main></body></html>`;
  }

  question(): string {
    return `How do I ${this.words(6)}?`;
  }

  /** By Zipf's law: a word's frequency is inverse to its rank. */
  words(count: number): string {
    const next = (): string => wordAt(Math.floor(VOCABULARY ** (this.#random.below(1e6) / 1e6)) - 1);
    return Array.from({ length: count }, next).join(" ");
  }

  #content(page: number): string {
    const link = (path: string): string => `<a href="${path}">${this.words(2)}</a>`;
    const section = (_: unknown, place: number): string =>
      `<section id="part-${place}"><h2>${this.words(3)}</h2><p>${this.words(60)}. ${link(pathOf(this.#random.below(this.paths.length)))}</p>` +
      `<p>${this.words(50)}.</p><pre><code>${this.words(2).replace(" ", "_")}(${this.words(20)})</code></pre></section>`;
    const children = this.paths.slice(page * CHILDREN + 1, (page + 1) * CHILDREN + 1).map(link);
    return `<h1>${wordAt(page)}</h1>${Array.from({ length: 5 }, section).join("")}<p>${children.join(", ")}</p>`;
  }
}
