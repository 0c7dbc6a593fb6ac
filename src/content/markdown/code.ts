import { Style } from "../html/class-names.ts";
import { type Element, textOf } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { marksInCode } from "./formula.ts";

/** How many ancestors of a <pre> may name its language. */
const WRAPPERS_SEARCHED = 4;

const PREFIXED =
  /(?:^|\s)(?:(?:language|lang|highlight-(?:source|text)|highlight|mw-highlight-lang|src)-|brush:\s*|sourceCode\s+(?!sourceCode))([a-z][\w+#.-]*)/i;
/** Some highlighters use the name as a class, bare or after a prefix of their own. */
const BARE =
  /(?:^|[\s-])(bash|sh|shell|console|powershell|(?<!-)[cr]|cpp|csharp|css|diff|elixir|erlang|go|haskell|html|ini|java|javascript|js|json|jsx|kotlin|lua|perl|php|python|ruby|rust|scala|sql|swift|toml|ts|tsx|typescript|xml|yaml)(?:\s|$)/;
/** On a wrapper, these name the language of the prose. */
const LOCALE = /^(?:en|de|fr|es|it|pt|nl|ru|ja|ko|zh|[a-z]{2}-[a-z]{2})$/;
const NO_LANGUAGE =
  /^(?:default|none|no-?highlight|null|undefined|plain|plaintext|auto|container|wrapper|block|lines?)$/;
const LINE_ELEMENTS = nameSet("div p li tr");

function languageNamedBy(element: Element): string | undefined {
  const { name, classes } = element;
  const named =
    element.attribute("data-language") ??
    element.attribute("data-lang") ??
    element.attribute("data-code-language") ??
    element.attribute("language") ??
    classes.match(PREFIXED)?.[1] ??
    (name === "pre" || name === "code" ? (element.attribute("syntax") ?? classes.match(BARE)?.[1]) : undefined);
  const language = named?.toLowerCase().match(/^[\w+#.-]+/)?.[0];
  return language && !NO_LANGUAGE.test(language) && !LOCALE.test(language) ? language : undefined;
}

/** The language that a code block's elements name, from the innermost out, or else the label that it shows. */
export function languageOf(pre: Element): string {
  const holders = [pre.elements.find(({ name }) => name === "code") ?? pre, pre];
  for (let up = pre.parent; up && holders.length < 2 + WRAPPERS_SEARCHED; up = up.parent) {
    // Line numbers often put a table between the two.
    if (!/^(?:td|tr|tbody)$/.test(up.name)) holders.push(up);
  }
  for (const holder of holders) {
    const language = languageNamedBy(holder);
    if (language) return language;
  }
  const label = [...pre.children.slice(0, 2), ...(pre.parent?.children.slice(0, 4) ?? [])].find(
    (node): node is Element => typeof node !== "string" && node.isDropped && (node.styles & Style.languageLabel) !== 0,
  );
  return label ? textOf(label) : "";
}

/** Collects the text of a <pre> exactly, with its line breaks. */
class Lines {
  code = "";
  #isAtLineStart = true;
  /** A line element has ended; the source may or may not have a line break after it. */
  #owesBreak = false;
  #emptyLine: Element | undefined;
  /** Some highlighters fill an empty line with a line break, and then end it with a <br> too. */
  #isBareBreak = false;

  addChildren(element: Element): void {
    for (const child of element.children) {
      if (typeof child === "string") this.#add(child);
      else if (child.name === "br") this.#add(this.#isBareBreak ? "" : "\n");
      else if (!child.isDropped) this.#addElement(child);
    }
  }

  #addElement(element: Element): void {
    const isBlock = element.isBlock && LINE_ELEMENTS.has(element.name);
    if (isBlock || element.styles & Style.line) {
      if (this.#owesBreak || !this.#isAtLineStart) this.#add("\n");
      if (element.styles & Style.line) this.#emptyLine = element;
    }
    const [before, after] = marksInCode(element);
    if (before) this.#add(before);
    this.addChildren(element);
    if (after) this.#add(after);
    if (element === this.#emptyLine || (isBlock && !this.#isAtLineStart)) this.#owesBreak = true;
  }

  #add(text: string): void {
    this.#isBareBreak = this.#emptyLine !== undefined && text === "\n";
    if (!text) return;
    this.code += this.#owesBreak && !/^\r?\n/.test(text) ? `\n${text}` : text;
    this.#owesBreak = false;
    this.#emptyLine = undefined;
    this.#isAtLineStart = text.endsWith("\n");
  }
}

export function codeOf(pre: Element): string {
  const lines = new Lines();
  lines.addChildren(pre);
  const code = lines.code.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ").trimEnd();
  return code.slice(code.lastIndexOf("\n", code.length - code.trimStart().length) + 1);
}
