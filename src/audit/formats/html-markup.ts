// Builds HTML in which a site's text stays text, and holds the report's style sheet.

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

export const STYLE = new Markup(`
:root { color-scheme: light dark; --ink: #1c2127; --faint: #59636e; --rule: #d8dde3; --paper: #fff; --wash: #f4f6f8;
  --error: #b3261e; --warning: #8a5a00; --sound: #1a7137; --bar: #5b7fa6; --link: #0b57b0; }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ec; --faint: #9da7b1; --rule: #39414a; --paper: #14181c; --wash: #1e242a;
    --error: #ff8a80; --warning: #e8b54d; --sound: #6fcf8e; --link: #8ab8f5; }
}
body { margin: 0 auto; padding: 1.5rem 1rem 4rem; max-width: 56rem; font: 1rem/1.5 system-ui, sans-serif;
  color: var(--ink); background: var(--paper); overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.25; margin: 0; }
h2 { font-size: 1.2rem; margin: 2.25rem 0 .5rem; break-after: avoid; }
h3 { font-size: 1.05rem; margin: 0; }
p { margin: .4rem 0; }
a { color: var(--link); }
code, pre, .place { font: .85rem/1.45 ui-monospace, Menlo, Consolas, monospace; }
.faint, .place, th { color: var(--faint); }
.error { color: var(--error); } .warning { color: var(--warning); } .sound { color: var(--sound); }
.verdict { font-size: 1.15rem; font-weight: 600; margin-top: 1rem; }
.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: .5rem; margin: 1rem 0; }
.totals div { background: var(--wash); border-radius: .4rem; padding: .5rem .75rem; overflow-wrap: normal; }
.totals b { display: block; font-size: 1.15rem; }
table { border-collapse: collapse; width: 100%; }
th { text-align: left; font-size: .85rem; font-weight: 500; }
th, td { padding: .4rem .6rem .4rem 0; border-bottom: 1px solid var(--rule); vertical-align: top; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; width: 1%; }
.word { white-space: nowrap; width: 1%; }
.bar { display: block; height: .5rem; min-width: 2px; margin-top: .15rem; border-radius: 2px; background: var(--bar);
  print-color-adjust: exact; }
section { margin-top: 2rem; }
section header { border-left: .25rem solid; padding-left: .75rem; break-inside: avoid; break-after: avoid; }
section header h3, section header .fix { color: var(--ink); }
ol { list-style: none; margin: .5rem 0; padding: 0; }
li, tr { break-inside: avoid; }
ol li { padding: .45rem 0; border-top: 1px solid var(--rule); }
li > span, li > a { display: block; unicode-bidi: plaintext; }
summary { cursor: pointer; color: var(--link); padding: .4rem 0; }
details details { margin-left: 1rem; }
pre { white-space: pre-wrap; margin: 0 0 .5rem; padding: .5rem; background: var(--wash); }
.on-paper { display: none; }
@media print {
  body { max-width: none; padding: 0; font-size: 10pt; }
  a { color: inherit; text-decoration: none; }
  details:not([open]) { display: none; }
  .on-paper { display: block; }
  details[open] + .on-paper { display: none; }
}
`);
