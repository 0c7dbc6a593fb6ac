import { expect, test } from "bun:test";
import { Call } from "../../src/base/call.ts";
import { ScoutError } from "../../src/base/errors.ts";
import { advice, option, PLAIN_WORDING, setting, tool, worded } from "../../src/base/message.ts";

const MESSAGE = `It stops at ${option("max_pages")}. ${advice(`Use ${tool("fetch")}.`)} Give ${setting("allow-host", "a:1")}.`;
const PLAIN = "It stops at max_pages. Use fetch. Give --allow-host a:1.";
const WITHOUT_TOOLS = { ...PLAIN_WORDING, tool: () => undefined };

test("advice is left out where its tool is not served", () => {
  expect(worded(MESSAGE)).toBe(PLAIN);
  expect(worded(MESSAGE, WITHOUT_TOOLS)).toBe("It stops at max_pages. Give --allow-host a:1.");
});

test("an error's message, its record and a call's warnings contain no marks", () => {
  const [error, told] = [new ScoutError("UPSTREAM_ERROR", MESSAGE), [] as string[]];
  new Call({ onWarning: (warning) => told.push(warning) }).warn(error.marked);
  expect([error.message, error.toRecord().message, ...told]).toEqual([PLAIN, PLAIN, PLAIN]);
  expect(error.toRecord(WITHOUT_TOOLS).message).not.toContain("fetch");
});

test.each(["utf-8", "utf-16le"] as const)("a site cannot forge a mark in %s", (encoding) => {
  const sent = new TextDecoder(encoding as "utf-8").decode(Buffer.from(MESSAGE, encoding));
  expect(worded(`${sent} ${option("limit")}`, WITHOUT_TOOLS)).toBe(`${sent} limit`);
});
