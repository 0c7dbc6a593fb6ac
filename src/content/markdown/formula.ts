import { type Element, textOf } from "../markup/element.ts";

function group(tex = ""): string {
  return tex.length === 1 ? tex : `{${tex}}`;
}

/** A power applies to the whole of a sum. */
function asBase(tex = ""): string {
  return /[-−+*/×·^_]/.test(tex) && !/^[([|].*[)\]|]$/.test(tex) && tex.length > 1 ? `{${tex}}` : tex;
}

/** Pairs of a subscript and a superscript. */
function scripts(parts: string[]): string {
  return parts.map((part, index) => part && (index % 2 ? "^" : "_") + group(part)).join("");
}

/** TeX for the MathML elements whose layout has a meaning, from the TeX of their children. */
const LAYOUTS = new Map<string, (parts: string[], element: Element) => string>([
  [
    "mfrac",
    ([above, below], element) =>
      `\\${/^0\D*$/.test(element.attribute("linethickness") ?? "") ? "binom" : "frac"}{${above}}{${below ?? ""}}`,
  ],
  ["msqrt", (parts) => `\\sqrt{${parts.join("")}}`],
  ["mroot", ([base, index]) => `\\sqrt[${index ?? ""}]{${base}}`],
  ["msup", ([base, power]) => `${asBase(base)}^${group(power)}`],
  ["msub", ([base, index]) => `${base}_${group(index)}`],
  ["msubsup", ([base, index, power]) => `${base}_${group(index)}^${group(power)}`],
  ["munderover", ([base, below, above]) => `${base}_${group(below)}^${group(above)}`],
  [
    "mmultiscripts",
    (parts, { elements }) => {
      const divider = elements.findIndex(({ name }) => name === "mprescripts");
      if (divider < 0) return parts[0] + scripts(parts.slice(1));
      return `{}${scripts(parts.slice(divider + 1))}${parts[0]}${scripts(parts.slice(1, divider))}`;
    },
  ],
  ["munder", ([base, below]) => `${base}_${group(below)}`],
  ["mover", ([base, above]) => `\\overset{${above ?? ""}}{${base}}`],
  [
    "mfenced",
    (parts, element) => (element.attribute("open") ?? "(") + parts.join(",") + (element.attribute("close") ?? ")"),
  ],
  ["mtable", (rows) => `\\begin{matrix}${rows.join(" \\\\ ")}\\end{matrix}`],
  ["mtr", (cells) => cells.join(" & ")],
]);

function texOf(element: Element): string {
  if (element.name.startsWith("annotation") || element.name === "mphantom") return "";
  if (element.name === "mspace") return " ";
  const { elements } = element;
  if (element.ownText || !elements.length) return textOf(element).replace(/[\u2061-\u2064]/g, " ");
  const parts = elements.map(texOf);
  return LAYOUTS.get(element.name)?.(parts, element) ?? parts.join("");
}

/** A formula as TeX: its source where the page gives one, else made from its MathML. */
export function formulaOf(math: Element): string {
  const source = math.find(
    (element) => element.name === "annotation" && element.attribute("encoding")?.includes("tex"),
  );
  const tex = source ? textOf(source) : (math.attribute("alttext")?.replace(/\s+/g, " ") ?? texOf(math));
  // TeX ignores these spaces, without which Markdown would find a tag or a link.
  return tex.trim() && `$${tex.trim().replace(/<(?=[a-z/!?])|\](?=\()/gi, "$& ")}$`;
}

const SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉";
/** Ordinals, footnote marks and signs such as ® mean the same on the line. */
const NEEDS_NO_SIGN = /^(?:st|nd|rd|th|er?|re|TM|SM|[^\p{L}\p{N}]*|\[.*\]|\(\d+\))$/iu;

/** What goes before and after raised or lowered text: without it, 10<sup>3</sup> would read as 103. */
export function scriptMarks(name: string, text: string): [string, string] {
  if (NEEDS_NO_SIGN.test(text) || text.length > 24) return ["", ""];
  const sign = name === "sup" ? "^" : "_";
  return /^[-−+]?(?:\d+|\p{L}|\([^()]*\))$/u.test(text) ? [sign, ""] : [`${sign}(`, ")"];
}

/** The same for an element within code, if it is raised or lowered. */
export function marksInCode(element: Element): [string, string] {
  const { name, text, linkText } = element;
  return (name === "sup" || name === "sub") && text < 100 && !linkText ? scriptMarks(name, textOf(element)) : ["", ""];
}

export function subscriptDigits(text: string): string | undefined {
  return /^\d+$/.test(text) ? text.replace(/\d/g, (digit) => SUBSCRIPT_DIGITS[Number(digit)]) : undefined;
}
