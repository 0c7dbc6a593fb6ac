// Builds HTML in which a site's text stays text.

/** Text that is HTML already. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = Markup | string | number | false | undefined | Part[];

function textOf(part: Part): string {
  if (Array.isArray(part)) return part.map(textOf).join("");
  if (part instanceof Markup) return part.text;
  if (typeof part === "number") return part.toLocaleString("en");
  return part ? Bun.escapeHTML(part) : "";
}

/** Escapes every value that is not `Markup` itself. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.reduce((text, literal, i) => text + textOf(parts[i - 1]) + literal));
}
