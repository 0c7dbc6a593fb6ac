// The one table of global flags. Parsing, `--help` and the reference all come from it.

import { DEFAULTS } from "../../tools/settings.ts";
import type { Flag } from "../../tools/tool.ts";

export const SERVER_FLAGS = [
  { name: "stdio", short: "s", description: "Serve MCP on standard input and output instead of HTTP." },
  { name: "port", short: "p", value: "N", environment: "PORT", default: 8000, description: "The HTTP port." },
  {
    name: "host",
    value: "ADDRESS",
    environment: "SITEMAP_SCOUT_HOST",
    default: "127.0.0.1",
    description: "The address to listen on. Beyond loopback it needs --token or --no-auth.",
  },
  {
    name: "token",
    value: "SECRET",
    environment: "SITEMAP_SCOUT_TOKEN",
    description: "Require this bearer token for /mcp.",
  },
  { name: "no-auth", description: "Serve beyond loopback without a token, behind a gateway that checks callers." },
  {
    name: "deadline",
    value: "MS",
    environment: "SITEMAP_SCOUT_DEADLINE",
    default: 45_000,
    description: "The time for one MCP call.",
  },
  { name: "tools", value: "NAME,NAME", environment: "SITEMAP_SCOUT_TOOLS", description: "Serve only these tools." },
] as const satisfies Flag[];

export const COMMON_FLAGS = [
  {
    name: "timeout",
    value: "MS",
    environment: "REQUEST_TIMEOUT",
    default: DEFAULTS.timeoutMs,
    description: "The longest wait for a byte. A whole download may take ten times that.",
  },
  {
    name: "concurrency",
    value: "N",
    environment: "MAX_CONCURRENT_REQUESTS",
    default: DEFAULTS.concurrency,
    description: "Requests in flight to one host.",
  },
  {
    name: "user-agent",
    value: "TEXT",
    environment: "USER_AGENT",
    default: DEFAULTS.userAgent,
    description: "Its first word, up to a slash, is our name in robots.txt.",
  },
  {
    name: "proxy-url",
    value: "URL",
    isRepeatable: true,
    description:
      "An HTTP proxy; several make a rotating pool. Otherwise HTTP_PROXY and HTTPS_PROXY apply. NO_PROXY always does.",
  },
  {
    name: "header",
    short: "H",
    value: "'NAME: VALUE'",
    isRepeatable: true,
    description:
      "Sent to the target's origin alone. As 'HOST[:PORT]=NAME: VALUE', sent to that host; a server takes only this form.",
  },
  { name: "ignore-robots-txt", description: "Read pages and guess paths whatever robots.txt says." },
  {
    name: "allow-private",
    environment: "SITEMAP_SCOUT_ALLOW_PRIVATE",
    description: "Permit every private and loopback address.",
  },
  { name: "allow-host", value: "HOST[:PORT]", isRepeatable: true, description: "Permit one private host." },
  {
    name: "render",
    value: "auto|always|never",
    environment: "SITEMAP_SCOUT_RENDER",
    default: DEFAULTS.render,
    description: "Which pages are read in a browser: those whose text scripts draw, all, or none.",
  },
  {
    name: "browser",
    value: "PATH",
    environment: "SITEMAP_SCOUT_BROWSER",
    description: "The browser for that. By default, an installed Chrome, Edge or Chromium.",
  },
  { name: "no-browser-sandbox", description: "Run the browser without its sandbox, as root and containers may need." },
  {
    name: "store",
    value: "DIR",
    environment: "SITEMAP_SCOUT_STORE",
    description: "The folder for page text and snapshots. By default, the user's data folder.",
  },
  {
    name: "store-limit",
    value: "MB",
    default: DEFAULTS.storeLimitMb,
    description: "The most that the store may hold.",
  },
  { name: "help", short: "h", description: "Show help, for a command too." },
  { name: "version", description: "Show the version." },
] as const satisfies Flag[];

export type FlagName = (typeof SERVER_FLAGS | typeof COMMON_FLAGS)[number]["name"];
