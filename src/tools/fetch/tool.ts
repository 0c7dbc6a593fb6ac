import * as z from "zod";
import { ScoutError } from "../../base/errors.ts";
import { parseTarget } from "../../net/target.ts";
import { FetchedPage, RENDER_MODES } from "../../schemas/fetch.ts";
import { routeOf } from "../../urls/names.ts";
import { urlArgument } from "../arguments.ts";
import { type Context, defineTool, READS_THE_WEB, type Result, type Tool } from "../tool.ts";
import { fragmentOf, written } from "./fragment.ts";
import type { PageRequest } from "./read-page.ts";
import { readPart } from "./read-part.ts";

const DEFAULT_LENGTH = 5000;
/** A person who asks for a page cannot ask for its next piece, so the prompt gives more. */
const PROMPT_LENGTH = 100_000;

const input = z.strictObject({
  url: urlArgument("The page to read. With a #fragment, only that section."),
  query: z
    .string()
    .min(1, "give some words")
    .max(2000)
    .optional()
    .describe("Give only the passages that answer this question or have these words."),
  max_length: z
    .int()
    .min(1)
    .max(1_000_000)
    .optional()
    .meta({ description: "Characters to return at most.", default: DEFAULT_LENGTH }),
  start_index: z
    .int()
    .min(0)
    .optional()
    .meta({ description: "Where to begin: next_start_index of the piece before.", default: 0 }),
  plain: z.boolean().optional().describe("Leave out link addresses and images."),
  whole: z.boolean().optional().describe("Give all the page's text, menus and comments too."),
  raw: z.boolean().optional().describe("Give the body as it is, unconverted."),
  links: z
    .boolean()
    .optional()
    .describe("Give a list of all the page's links, navigation included, instead of its content."),
  render: z.enum(RENDER_MODES).optional().describe("always: run its JavaScript in a browser, if text seems missing."),
});

async function fetchPiece(
  args: z.output<typeof input>,
  { services, call }: Context,
  obeysRobots: boolean,
): Promise<Result<FetchedPage>> {
  const { url, query, start_index: start = 0 } = args;
  const forms = (["raw", "links", "plain"] as const).filter((form) => args[form]);
  const given = query === undefined ? forms : [...forms.filter((form) => form !== "plain"), "query"];
  if (given.length > 1)
    throw new ScoutError("INVALID_INPUT", `${given.join(" and ")} exclude each other. Give one.`, {
      reason: "bad_argument",
    });
  const length = args.max_length ?? (services.isServer || query !== undefined ? DEFAULT_LENGTH : Infinity);
  const target = parseTarget(url);
  const request: PageRequest = {
    target: { ...target, url: target.url + routeOf(new URL(url.replace(/^[^#]*/, ""), target.url).hash) },
    form: forms[0] ?? "markdown",
    isWhole: args.whole,
    obeysRobots,
    render: args.render,
  };
  const data = await readPart(services, call, { ...request, fragment: fragmentOf(url), query, start, length });
  return { data, source: data.url };
}

/** A list for a model to choose from. */
function outlineOf({ headings = [] }: FetchedPage): string[] {
  const lines = headings.map(
    ({ title, level, start_index, anchor }) =>
      `${"#".repeat(Math.min(level, 6))} ${title} (${anchor ? `${written(anchor, Infinity)}, ` : ""}${start_index})`,
  );
  return lines.length > 0 ? ["Main headings, with the #anchor to add to url and the start_index:", ...lines] : [];
}

/** The content under its title, unless it begins with that title itself. */
function titled({ title, content }: FetchedPage): string {
  const heading = /^(?:---\r?\n.*?\n---)?\s*# +([^\n]*)/s.exec(content.slice(0, 4096))?.[1].trim();
  return title && heading !== title ? `# ${title}\n\n${content}` : content;
}

export const fetchPage = defineTool({
  name: "fetch",
  title: "Read a page",
  description:
    "Reads one URL that you already have, and gives its main content as Markdown; PDFs become text. " +
    "For one fact on a long page, give query or a #fragment. " +
    "Otherwise a long page comes in pieces: pass next_start_index, or a heading's, as start_index. " +
    "It obeys robots.txt, and runs JavaScript where needed. " +
    "If you know the site but not the page, do not guess a URL: use ask_site.",
  annotations: READS_THE_WEB,
  command: {
    name: "fetch",
    summary: "Read a page as Markdown",
    positionals: { url: "URL" },
    flagHelp: { max_length: { default: undefined } },
    draw: (page) => titled(page).replace(/[^\n]$/, "$&\n"),
    closingLine: ({ total_length, next_start_index: next }, _, format) =>
      next !== null && format === "text"
        ? `${total_length - next} of ${total_length} characters remain. Go on with --start-index ${next}.`
        : undefined,
  },
  input,
  output: FetchedPage,
  run: (args, context) => fetchPiece(args, context, !context.services.ignoreRobots),

  text(page, warnings): string {
    const { url, total_length, next_start_index: next } = page;
    const more =
      next === null
        ? []
        : [`${total_length - next} of ${total_length} characters remain: call fetch with start_index ${next}.`];
    const notices = warnings.map((warning) => `Warning: ${warning}`);
    return [
      `${titled(page)}\n`,
      `Source: ${url}${page.rendered ? " (rendered in a browser)" : ""}`,
      ...notices,
      ...outlineOf(page),
      ...more,
    ].join("\n");
  },
});

/** What the MCP prompt runs. It is a person's own request, and so skips robots.txt. */
export const fetchForPerson: Tool = {
  ...fetchPage,
  run: ({ url }, context) => fetchPiece({ url: String(url), max_length: PROMPT_LENGTH }, context, false),
};
