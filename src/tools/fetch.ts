import * as z from "zod";
import { FetchedPage } from "../answers/fetch.ts";
import { ScoutError } from "../base/errors.ts";
import { shortened } from "../base/urls.ts";
import { parseTarget } from "../net/target.ts";
import { pieceOf, readPage } from "../page/read-page.ts";
import { urlArgument } from "./arguments.ts";
import { type Context, defineTool, READS_THE_WEB, type Result, type Tool } from "./tool.ts";

const DEFAULT_LENGTH = 5000;
/** A person who asks for a page cannot ask for its next piece, so the prompt gives more. */
const PROMPT_LENGTH = 100_000;
/** The title comes with every piece, and `max_length` does not count it. */
const MAX_TITLE_LENGTH = 500;

const input = z.strictObject({
  url: urlArgument("The page to read."),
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
  raw: z.boolean().optional().describe("Give the body as it is, unconverted."),
  links: z
    .boolean()
    .optional()
    .describe("Give a list of all the page's links, navigation included, instead of its content."),
});

async function fetchPiece(
  args: z.output<typeof input>,
  context: Context,
  obeysRobots: boolean,
): Promise<Result<FetchedPage>> {
  const { services, call } = context;
  const { start_index = 0, max_length = call.isMcp ? DEFAULT_LENGTH : Infinity } = args;
  if (args.raw && args.links)
    throw new ScoutError("INVALID_INPUT", "raw and links exclude each other. Give one.", { reason: "bad_argument" });
  const form = args.links ? "links" : args.raw ? "raw" : "markdown";
  const request = { target: parseTarget(args.url), form, obeysRobots, isLaterPiece: start_index > 0 } as const;
  const { url, title, contentType, content: whole } = await readPage(services, call, request);
  if (start_index > 0 && start_index >= whole.length)
    call.warn(`Nothing follows start_index ${start_index}: the content has ${whole.length} characters.`);
  const { content, next } = pieceOf(whole, start_index, max_length);
  const data = {
    url,
    ...(title && { title: shortened(title, MAX_TITLE_LENGTH) }),
    content_type: contentType,
    total_length: whole.length,
    next_start_index: next,
    content,
  };
  return { data, source: url };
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
    "Reads one URL and returns its main content as Markdown; PDFs become text. " +
    "A long page comes in pieces: pass next_start_index as start_index, or raise max_length. The page is downloaded once. " +
    "With links it lists the page's links instead, which is the way through a site with few or no sitemaps. " +
    "It obeys robots.txt and runs no JavaScript. To find the right URL first, use search_site.",
  annotations: READS_THE_WEB,
  command: {
    name: "fetch",
    summary: "Read a page as Markdown",
    positionals: { url: "URL" },
    flagHelp: { max_length: { default: undefined } },
    draw: (page) => titled(page).replace(/[^\n]$/, "$&\n"),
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
    return [`${titled(page)}\n`, `Source: ${url}`, ...warnings.map((warning) => `Warning: ${warning}`), ...more].join(
      "\n",
    );
  },
});

/** What the MCP prompt runs. It is a person's own request, and so skips robots.txt. */
export const fetchForPerson: Tool = {
  ...fetchPage,
  run: ({ url }, context) => fetchPiece({ url: String(url), max_length: PROMPT_LENGTH }, context, false),
};
