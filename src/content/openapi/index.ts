// An OpenAPI 3 or Swagger 2 description as Markdown, with a section for each operation and each named schema.

import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import { decodeBody } from "../decoding.ts";
import { factsWith } from "../facts/types.ts";
import { listLinks } from "../links.ts";
import { sectionEnds } from "../markdown/outline.ts";
import { codeBlock } from "../markdown/syntax.ts";
import { structureOf, uniqueNamer } from "../served-markdown.ts";
import type { FormatResult, Heading, PageSection, PageSource, Structured } from "../types.ts";
import type { Fields } from "./description.ts";
import { Description, entriesOf, fieldsOf, isFields, listOf, Malformed, textOf } from "./description.ts";
import { titleOfOperation } from "./names.ts";
import type { Operation } from "./operations.ts";
import { externalDocsLine, labelled, OperationWriter, operationsIn, securityLine, serverItems } from "./operations.ts";
import { code, exampleBlock, item, oneLine, plain, prose } from "./prose.ts";
import { anchorOfSchema, SchemaWriter } from "./schemas.ts";

function slugOf(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join("-") ?? "section"
  );
}

/** The values of an object on one line, those of inner objects in brackets. */
function summaryOf(value: unknown): string {
  if (!isFields(value)) return plain(value);
  const parts = entriesOf(value).map(
    ([key, each]) => `${plain(key)} ${isFields(each) ? `(${summaryOf(each)})` : code(each)}`,
  );
  return parts.join(", ");
}

class DescriptionWriter {
  readonly #description: Description;
  readonly #blocks: string[] = [];
  readonly #headings: Heading[] = [];
  #length = 0;

  constructor(description: Description) {
    this.#description = description;
  }

  write(title: string, url: string): Structured {
    const { root } = this.#description;
    const { schemas, securitySchemes } = fieldsOf(root.components);
    this.#heading(1, title);
    this.#part([root.info, root.servers], () => this.#overview());
    this.#securitySchemes(securitySchemes ?? root.securityDefinitions);
    this.#paths();
    const webhooks = operationsIn(root.webhooks ?? root["x-webhooks"], this.#description);
    if (webhooks.length > 0) this.#heading(2, "Webhooks");
    for (const webhook of webhooks) this.#operation(webhook, 3);
    this.#schemas(schemas ?? root.definitions);
    return this.#structure(url);
  }

  #add(blocks: Iterable<string>): void {
    for (const block of blocks) {
      if (!block) continue;
      this.#description.spend(block.length);
      this.#blocks.push(block);
      this.#length += block.length + "\n\n".length;
    }
  }

  #heading(level: number, title: string, anchor?: string): void {
    this.#headings.push({ level, title: oneLine(title), start: this.#length, anchor });
    this.#add([`${"#".repeat(level)} ${plain(title)}`]);
  }

  /** A part that breaks the specification is given as it is written, so that nothing of it is lost. */
  #part(source: unknown, blocks: () => Iterable<string>): void {
    try {
      this.#add([...blocks()]);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.#add([codeBlock(JSON.stringify(source, null, 2), "json")]);
    }
  }

  *#overview(): Generator<string> {
    const { info, servers, host, basePath, schemes, security, externalDocs } = this.#description.root;
    const { title: _, summary, description, ...about } = fieldsOf(info);
    yield entriesOf(about)
      .map(([key, value]) => item(plain(key), summaryOf(value)))
      .join("\n");
    const origins = host ? listOf(schemes ?? ["https"]).map((scheme) => `${scheme}://${host}`) : basePath ? [""] : [];
    yield* labelled("Servers", serverItems(servers ?? origins.map((origin) => ({ url: origin + textOf(basePath) }))));
    yield* [securityLine(security), externalDocsLine(externalDocs), prose(summary), prose(description, 1)];
  }

  #securitySchemes(schemes: unknown): void {
    if (!schemes) return;
    this.#heading(2, "Authentication");
    this.#part(schemes, () =>
      Object.entries(fieldsOf(schemes)).map(([name, scheme]) => {
        const { description, ...settings } = this.#description.resolve(scheme);
        return item(`${code(name)} (${summaryOf(settings)})`, prose(description));
      }),
    );
  }

  /** Operations stand under their first tag, and those without one come before the rest. */
  #paths(): void {
    const { paths, tags } = this.#description.root;
    const tagOf = ({ value }: Operation): string =>
      isFields(value) && Array.isArray(value.tags) ? textOf(value.tags[0]) : "";
    const groups = Map.groupBy(operationsIn(paths, this.#description), tagOf);
    const declared = new Map(
      listOf(tags)
        .filter(isFields)
        .map((tag) => [textOf(tag.name), tag]),
    );
    for (const name of new Set(["", ...declared.keys(), ...groups.keys()])) {
      const tag = declared.get(name) ?? {};
      if (name) this.#heading(2, textOf(tag["x-displayName"] ?? name));
      this.#part(tag, () => [prose(tag.description, 2), externalDocsLine(tag.externalDocs)]);
      for (const operation of groups.get(name) ?? []) this.#operation(operation, name ? 3 : 2);
    }
  }

  #operation(operation: Operation, level: number): void {
    const { method, path, value } = operation;
    const { operationId, summary }: Fields = isFields(value) ? value : {};
    this.#heading(
      level,
      titleOfOperation(method, path, textOf(summary)),
      oneLine(operationId) || slugOf(`${method} ${path}`),
    );
    this.#part(value, () => new OperationWriter(this.#description).blocks(operation));
  }

  #schemas(schemas: unknown): void {
    const [named, writer] = [Object.entries(fieldsOf(schemas)), new SchemaWriter(this.#description)];
    if (named.length > 0) this.#heading(2, "Schemas");
    for (const [name, schema] of named) {
      this.#heading(3, name, anchorOfSchema(name));
      this.#part(schema, () => {
        const example = writer.exampleOf(schema);
        return [writer.list(code(name), schema), typeof example === "object" ? exampleBlock(example) : ""];
      });
    }
  }

  /** The introduction may have headings of its own. An `operationId` has the first claim to its anchor. */
  #structure(url: string): Structured {
    const { content, headings: found, links } = structureOf(this.#blocks.join("\n\n"), url, true);
    const byStart = new Map(
      [...found.map((heading) => ({ ...heading, anchor: undefined })), ...this.#headings].map((each) => [
        each.start,
        each,
      ]),
    );
    const headings: Heading[] = [...byStart.values()].sort((a, b) => a.start - b.start);
    const ends = sectionEnds(headings, content);
    const [sections, unique] = [new Map<string, PageSection>(), uniqueNamer()];
    for (const [index, heading] of [...headings.entries()].sort(
      ([, a], [, b]) => Number(!a.anchor) - Number(!b.anchor),
    )) {
      heading.anchor = unique(heading.anchor ?? slugOf(heading.title));
      sections.getOrInsert(heading.anchor, { title: heading.title, start: heading.start, end: ends[index] });
    }
    return { content, headings, sections, links };
  }
}

function parsed(text: string): Fields {
  const value = /^\s*\{/.test(text) ? JSON.parse(text) : Bun.YAML.parse(text);
  // A YAML file may end with the mark of a further document.
  const documents = Array.isArray(value) ? value.filter((document) => document !== null) : [value];
  const [root] = documents;
  if (documents.length > 1 || !isFields(root) || !(root.openapi ?? root.swagger))
    throw new Malformed("it holds more than a description");
  return root;
}

export function readApiDescription(source: PageSource): FormatResult {
  const { text, warnings } = decodeBody(source, "xml");
  if (source.form === "raw") return { content: text, warnings };
  try {
    const description = new Description(parsed(text));
    const { root, unresolved } = description;
    const title = (isFields(root.info) && oneLine(root.info.title)) || "API";
    const structure = new DescriptionWriter(description).write(title, source.url);
    if (source.form === "links")
      return {
        ...listLinks(
          structure.links.map(({ url, label }) => ({ href: url, label })),
          source.url,
        ),
        title,
      };
    if (unresolved.size > 0) {
      const [first] = unresolved;
      warnings.push(
        `The description has ${counted(unresolved.size, "reference")} to what is not in its file, such as ${shortened(first)}. Those parts are only named.`,
      );
    }
    return { ...structure, title, facts: factsWith({ title }), warnings };
  } catch (error) {
    if (
      !(
        error instanceof Malformed ||
        error instanceof SyntaxError ||
        error instanceof RangeError ||
        error instanceof TypeError
      )
    )
      throw error;
    const cause = shortened(error.message).replace(/\.$/, "");
    warnings.push(
      `The API's description is given as it is written, as with ${option("raw")}, since it cannot be read: ${cause}.`,
    );
    return { content: text, warnings };
  }
}
