import { expect, test } from "bun:test";
import { convertPage } from "../../src/content/convert.ts";
import { classify } from "../../src/content/media-type.ts";

const URL = "https://example.com/api";
const read = (body, contentType = "application/json", form = "markdown") =>
  convertPage({
    bytes: Buffer.from(typeof body === "string" ? body : JSON.stringify(body)),
    contentType,
    url: URL,
    form,
  });
const section = ({ content, sections }, anchor) => content.slice(sections.get(anchor).start, sections.get(anchor).end);
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema, more) => ({ content: { "application/json": { schema, ...more } } });
const api = (paths, components = {}) => ({
  openapi: "3.1.0",
  info: { title: "Kennel", version: "1" },
  paths,
  components,
});

const KENNEL = api(
  {
    "/dogs/{id}": {
      parameters: [{ $ref: "#/components/parameters/Id" }, { name: "view", in: "query", description: "Shared." }],
      get: { responses: { 200: { description: "The dog.", ...json({ type: "array", items: ref("Dog") }) } } },
      put: {
        operationId: "dogs/replace",
        summary: "Replace a dog",
        description: "# Careful\n\nAll fields go.\n\n```sh\n# never closed",
        parameters: [{ name: "view", in: "query", schema: { type: "string", enum: ["short", "long"] } }],
        requestBody: { required: true, ...json(ref("Dog"), { example: { name: "Rex" } }) },
        responses: { 204: { description: "Done." } },
      },
    },
  },
  {
    parameters: {
      Id: { name: "id", in: "path", required: true, description: "On its tag.", schema: { type: "integer" } },
    },
    schemas: {
      Animal: { type: "object", required: ["name"], properties: { name: { type: "string", maxLength: 9 } } },
      Dog: {
        allOf: [
          ref("Animal"),
          { properties: { mother: ref("Dog"), bark: { oneOf: [{ type: "string" }, { type: "null" }] } } },
        ],
      },
    },
  },
);

test("an operation is one section, with its parameters, body, answers and examples", async () => {
  const page = await read(KENNEL);
  expect(section(page, "dogs/replace")).toBe(`## PUT /dogs/{id} – Replace a dog

**Careful**

All fields go.

\`\`\`sh
# never closed
\`\`\`

Operation ID: \`dogs/replace\`

**Parameters**

- \`id\` (integer, in path, required): On its tag.
- \`view\` (string, in query, one of \`short\` \`long\`)

**Request body** (required)

- \`application/json\` (object Dog)
  - \`name\` (string, required, maxLength \`9\`)
  - \`mother\` (object [Dog](#schema-Dog))
  - \`bark\`
    - One of (string)
    - One of (null)

Example:

\`\`\`json
{
  "name": "Rex"
}
\`\`\`

**Response 204**: Done.`);
  expect(section(page, "get-dogs-id")).toContain("Shared.");
  expect(section(page, "get-dogs-id")).toContain("(array of object Dog)");
  expect([page.title, page.warnings]).toEqual(["Kennel", []]);
});

test.each([
  "application/yaml",
  "text/yaml",
  "application/x-yaml",
  "text/plain",
  "text/html",
  "application/octet-stream",
  "application/vnd.oai.openapi",
])("YAML under %s, with a mark, comments and Windows line ends, gives what JSON gives", async (type) => {
  const yaml = `\ufeff# Licence\n---\n${Bun.YAML.stringify(KENNEL, null, 2)}\n`.replaceAll("\n", "\r\n");
  expect((await read(yaml, type)).content).toBe((await read(KENNEL)).content);
});

test("Swagger 2, with its keys sorted", async () => {
  const post = {
    parameters: [
      { in: "body", name: "body", schema: { $ref: "#/definitions/Cat" } },
      { in: "query", name: "ids", type: "array", items: { type: "integer" } },
    ],
    responses: { 200: { description: "Made.", examples: { "text/plain": "meow" } } },
  };
  const definitions = { Cat: { properties: { lives: { type: "integer", default: 9 } } } };
  const { content } = await read({
    basePath: "/v1",
    consumes: ["application/json"],
    definitions,
    host: "cats.example",
    paths: { "/cats": { post } },
    swagger: "2.0",
  });
  for (const part of [
    "`https://cats.example/v1`",
    "`ids` (array of integer, in query)",
    "`application/json` (object Cat)\n  - `lives` (integer, default `9`)",
    "meow",
  ])
    expect(content).toContain(part);
});

test.each([
  ['{"name":"app","dependencies":{"swagger":"2.0.1"}}', "application/json"],
  ['{"info":"a list","items":[]}', "application/json"],
  ["---\nopenapi: 3.0\n---\n# Guide", "text/markdown"],
])("%s is no description", (text, contentType) => {
  expect(classify({ bytes: Buffer.from(text), contentType, url: URL }).kind).not.toBe("openapi");
});

const ALIASES = Array.from({ length: 30 }, (_, i) => `x-${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`).join("\n");
const WORDY = api(
  Object.fromEntries(
    Array.from({ length: 999 }, (_, i) => [`/${i}`, { get: { parameters: [{ $ref: "#/components/p" }] } }]),
  ),
  { p: { name: "p", description: "word ".repeat(50_000) } },
);

test.each([
  ["JSON that is cut", JSON.stringify(KENNEL).slice(0, -9)],
  ["YAML with a slip", "openapi: 3.0.0\ninfo: {title: [A}\n"],
  ["aliases without end", `openapi: 3.0.0\nx-0: &a0 [x]\n${ALIASES}`],
  ["paths that are a word", JSON.stringify(api("none yet"))],
  ["references that multiply a text", JSON.stringify(WORDY)],
])("%s comes as it is written, with a warning", async (_, text) => {
  const { content, warnings } = await read(text, "text/plain");
  expect([content === text, warnings]).toEqual([true, [expect.stringContaining("as it is written")]]);
});

test("a flawed operation, a reference to another file and a repeated id cost nothing else", async () => {
  const page = await read(
    api({
      "/a": { get: { operationId: "same", parameters: { colour: "Of the collar." } } },
      "/b": { get: { operationId: "same", responses: { 200: json({ $ref: "./dog.yaml" }) } } },
      "/c": { $ref: "#/paths/~1c" },
    }),
  );
  expect(section(page, "same")).toContain("Of the collar.");
  expect(section(page, "same-1")).toContain("defined at `./dog.yaml`");
  expect(page.warnings).toEqual([expect.stringContaining("./dog.yaml")]);
});

test("schemas without names that hold one another are cut short", async () => {
  const fields = (to) =>
    Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`f${i}`, { $ref: `#/x-parts/${to}` }]));
  const parts = Array.from({ length: 9 }, (_, i) => ({ properties: fields((i + 1) % 9) }));
  const { content, warnings } = await read({ ...api({}, { schemas: { A: parts[0] } }), "x-parts": parts });
  expect([content.split("\n").length < 5100, warnings]).toEqual([true, []]);
});

test("a schema that holds itself by an alias ends", async () => {
  const { content } = await read(
    "swagger: '2.0'\ndefinitions:\n  A: &a\n    properties:\n      next: *a\n",
    "text/yaml",
  );
  expect(content).toContain("more levels in the file");
});
