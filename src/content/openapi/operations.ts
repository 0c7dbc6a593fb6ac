// Writes one operation, of OpenAPI 3 or of Swagger 2, as blocks of Markdown.

import { codeBlock, link } from "../markdown/syntax.ts";
import type { Description, Fields } from "./description.ts";
import { entriesOf, fieldsOf, isFields, listOf, textOf } from "./description.ts";
import { code, exampleBlock, item, oneLine, plain, prose } from "./prose.ts";
import { SchemaWriter } from "./schemas.ts";

const METHODS = new Set("get put post delete options head patch trace query".split(" "));
/** The lines that a list may have, up to which named schemas are written out in it. */
const ROOM = { parameter: 20, request: 200, success: 40, failure: 12 };

export interface Operation {
  /** In capitals. */
  method: string;
  path: string;
  value: unknown;
  /** What it shares with the other operations of its path. */
  shared: Fields;
}

export function operationsIn(paths: unknown, description: Description): Operation[] {
  return entriesOf(paths).flatMap(([path, pathItem]) => {
    const shared = description.resolve(pathItem);
    const own = [
      ...Object.entries(shared).filter(([key]) => METHODS.has(key.toLowerCase())),
      ...entriesOf(shared.additionalOperations),
    ];
    if (own.length === 0 && Object.keys(shared).length > 0) return { method: "", path, value: shared, shared: {} };
    return own.map(([method, value]) => ({ method: method.toUpperCase(), path, value, shared }));
  });
}

export function labelled(label: string, items: string[]): string[] {
  return items.length > 0 ? [`**${label}**`, items.join("\n")] : [];
}

export function serverItems(servers: unknown): string[] {
  return listOf(servers).flatMap((server) => {
    const { url, description, variables } = fieldsOf(server);
    const variableItems = entriesOf(variables).map(([name, variable]) => {
      const { default: usual, enum: choices, description } = fieldsOf(variable);
      const among = choices ? `, one of ${listOf(choices).map(code).join(" ")}` : "";
      return item(`${code(name)} (default ${code(usual)}${among})`, prose(description), 1);
    });
    return [item(code(url), prose(description)), ...variableItems];
  });
}

export function securityLine(security: unknown): string {
  if (security === undefined) return "";
  const choices = listOf(security).map((choice) =>
    Object.entries(fieldsOf(choice))
      .map(
        ([name, scopes]) => code(name) + (listOf(scopes).length ? ` with ${listOf(scopes).map(code).join(", ")}` : ""),
      )
      .join(" and "),
  );
  return `Authentication: ${choices.map((choice) => choice || "none").join(", or ") || "none"}`;
}

export function externalDocsLine(externalDocs: unknown): string {
  const { url, description } = fieldsOf(externalDocs);
  return url ? `See ${link(plain(description) || "more", oneLine(url))}.` : "";
}

export class OperationWriter {
  readonly #description: Description;
  readonly #schemas: SchemaWriter;
  /** Errors share their schemas, and each is written out once. */
  readonly #written = new Set<string>();

  constructor(description: Description) {
    this.#description = description;
    this.#schemas = new SchemaWriter(description);
  }

  *blocks({ value, shared }: Operation, isCallback = false): Generator<string> {
    const operation = this.#description.resolve(value);
    const { operationId, tags, deprecated, $ref } = operation;
    if (deprecated) yield "**Deprecated.**";
    yield* [shared.summary, shared.description, operation.description].map((text) => prose(text));
    yield [
      $ref && `Defined at ${code($ref)}`,
      operationId && `Operation ID: ${code(operationId)}`,
      listOf(tags).length > 1 && `Tags: ${listOf(tags).map(plain).join(", ")}`,
      securityLine(operation.security),
      externalDocsLine(operation.externalDocs),
    ]
      .filter(Boolean)
      .join(". ");
    yield* labelled("Servers", serverItems(operation.servers ?? shared.servers));
    const parameters = this.#parametersOf(shared, operation);
    const body = parameters.find((parameter) => parameter.in === "body");
    const others = parameters.filter((parameter) => parameter !== body);
    yield* labelled(
      "Parameters",
      others.map((parameter) => this.#parameter(parameter)),
    );
    const { consumes, produces } = { ...this.#description.root, ...operation };
    const request = body ?? (operation.requestBody && this.#description.resolve(operation.requestBody));
    if (isFields(request))
      yield* this.#message(`**Request body**${request.required ? " (required)" : ""}`, request, consumes, ROOM.request);
    for (const [status, response] of entriesOf(operation.responses)) {
      const room = /^[123]/.test(status) ? ROOM.success : ROOM.failure;
      yield* this.#message(`**Response ${plain(status)}**`, this.#description.resolve(response), produces, room);
    }
    for (const sample of listOf(operation["x-codeSamples"] ?? operation["x-code-samples"])) {
      const { lang, label = lang, source } = fieldsOf(sample);
      yield* [
        `**Sample: ${plain(label)}**`,
        codeBlock(
          textOf(source),
          textOf(lang)
            .toLowerCase()
            .replace(/[^\w+#-]/g, ""),
        ),
      ];
    }
    for (const [name, paths] of isCallback ? [] : entriesOf(operation.callbacks)) {
      for (const callback of operationsIn(this.#description.resolve(paths), this.#description)) {
        yield `**Callback ${plain(name)}**: ${code(`${callback.method} ${callback.path}`)} ${plain(fieldsOf(callback.value).summary)}`;
        yield* this.blocks(callback, true);
      }
    }
  }

  /** An operation's own parameter takes the place of its path's. */
  #parametersOf(...holders: Fields[]): Fields[] {
    const all = holders.flatMap(({ parameters }) => listOf(parameters)).map((each) => this.#description.resolve(each));
    return [...new Map(all.map((each) => [textOf([each.in, each.name, each.$ref]), each])).values()];
  }

  #parameter(parameter: Fields): string {
    const { name, $ref, required, deprecated, description, example, examples, content, style, collectionFormat } =
      parameter;
    const own = parameter.schema ?? fieldsOf(entriesOf(content)[0]?.[1]).schema;
    const values = [example, ...entriesOf(examples).map(([, each]) => this.#description.resolve(each).value)];
    const notes = [
      parameter.in && `in ${plain(parameter.in)}`,
      required && "required",
      (style ?? collectionFormat) && `as ${plain(style ?? collectionFormat)}`,
      own && deprecated && "deprecated",
      ...(own ? values.map((value) => value !== undefined && `example ${code(value)}`) : []),
    ].filter((note): note is string => typeof note === "string" && note !== "");
    // In Swagger 2 a parameter is its own schema.
    return this.#schemas.list(code(name ?? $ref), own ?? parameter, {
      notes,
      text: prose(description),
      room: ROOM.parameter,
    });
  }

  /** A request's body or a response. Swagger 2 names the media types apart from it. */
  *#message(label: string, message: Fields, mediaTypes: unknown, room: number): Generator<string> {
    const { description, content, schema, examples, headers, links, $ref } = message;
    const text = $ref ? `defined at ${code($ref)}` : prose(description);
    yield text ? `${label}:${text.includes("\n") ? "\n\n" : " "}${text}` : label;
    const bodies = entriesOf(content).map(([type, media]): [string, Fields] => [
      type,
      this.#description.resolve(media),
    ]);
    if (schema) bodies.push([listOf(mediaTypes).map(oneLine).join(", "), { schema }]);
    for (const [type, example] of entriesOf(examples)) bodies.push([type, { example }]);
    const bySchema = Map.groupBy(
      bodies.filter(([, media]) => media.schema || content),
      ([, media]) => textOf(media.schema),
    );
    yield [
      ...bySchema.entries().map(([key, alike]) => {
        const isRepeat = room === ROOM.failure && this.#written.has(key);
        this.#written.add(key);
        const types = alike.flatMap(([type]) => (type ? code(type) : []));
        return this.#schemas.list(types.join(", ") || "Body", alike[0][1].schema, { room: isRepeat ? 0 : room });
      }),
      ...Object.entries(fieldsOf(headers)).map(([name, header]) =>
        this.#parameter({ ...this.#description.resolve(header), name, in: "header" }),
      ),
      ...entriesOf(links).map(([name, target]) => {
        const { operationId, operationRef, description } = this.#description.resolve(target);
        return item(`Link ${code(name)} to ${code(operationId ?? operationRef)}`, prose(description));
      }),
    ].join("\n");
    for (const [type, media] of bodies) yield* this.#examples(type, media);
  }

  *#examples(mediaType: string, { example, examples, schema }: Fields): Generator<string> {
    const only = example ?? (examples ? undefined : this.#schemas.exampleOf(schema));
    if (only !== undefined) yield* ["Example:", exampleBlock(only, mediaType)];
    for (const [name, each] of entriesOf(examples)) {
      const { summary, description, value, dataValue = value, externalValue } = this.#description.resolve(each);
      yield* [`Example (${plain(summary ?? name)}):`, prose(description)];
      yield dataValue === undefined ? plain(externalValue) : exampleBlock(dataValue, mediaType);
    }
  }
}
