// Which description Swagger UI, Redoc, RapiDoc, Scalar or Stoplight Elements is set to show.

import { jsonIn, objectsIn, Script } from "./script.ts";
import type { ViewerPage } from "./viewer-page.ts";

/** A description by its address or as text, or the address of a configuration that names one. */
export type ApiSource = ({ url: string } | { text: string } | { configUrl: string }) & {
  /** The further descriptions that the page offers, by the name that chooses each. */
  others?: string[];
};

/** The parameter by which Swagger UI's address chooses among descriptions. */
export const CHOICE = "urls.primaryName";
/** Where generators put the settings that they then copy into the viewer's. */
const SETTINGS = ["options", "user_config", "configObject"];

function addressIn(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" && !value.includes("${") ? value : undefined;
}

function inlineIn(value: unknown): ApiSource | undefined {
  if (typeof value === "string")
    return /openapi|swagger/.test(value)
      ? { text: value.replace(/^\s*\n/, "").replace(new RegExp(`^${/^[ \t]*(?=\S)/m.exec(value)?.[0]}`, "gm"), "") }
      : undefined;
  const [description] = objectsIn([value]);
  return (description?.openapi ?? description?.swagger) ? { text: JSON.stringify(description) } : undefined;
}

function chosenAmong(choices: unknown, name: unknown): ApiSource | undefined {
  const all = Array.isArray(choices) ? objectsIn(choices) : [];
  const chosen = all.find((choice) => choice.name === name) ?? all[0];
  const source = chosen && sourceIn({ url: chosen.url, content: chosen.content });
  return (
    source && {
      ...source,
      others: all.flatMap((choice) => (choice !== chosen && typeof choice.name === "string" ? choice.name : [])),
    }
  );
}

/** `query` is that of the page's address. */
export function sourceIn(settings: unknown, query = new URLSearchParams()): ApiSource | undefined {
  const [given] = objectsIn([settings]);
  if (!given) return undefined;
  const all = Object.assign(
    {},
    given,
    ...objectsIn([given.customOptions]),
    ...(given.queryConfigEnabled ? [Object.fromEntries(query)] : []),
  );
  const [configUrl, url] = [addressIn(all.configUrl), addressIn(all.url ?? all.swaggerUrl ?? all.spec?.url)];
  return (
    [all.spec, all.swaggerDoc, all.content, all.spec?.content, all.spec?.data].values().map(inlineIn).find(Boolean) ??
    (configUrl ? { configUrl } : undefined) ??
    chosenAmong(all.urls ?? all.swaggerUrls ?? all.sources, query.get(CHOICE) ?? all[CHOICE]) ??
    (url ? { url } : undefined)
  );
}

export function sourceOfMarkup({ element, jsonBlocks }: ViewerPage): ApiSource | undefined {
  return (
    sourceIn(element) ??
    sourceIn(jsonIn(element?.configuration)) ??
    jsonBlocks.flatMap((block) => objectsIn([jsonIn(block)]).map(inlineIn)).find(Boolean)
  );
}

export function sourceOfCode(code: string, url: string): ApiSource | undefined {
  const script = new Script(code, url);
  const [redoc] = script.argumentsOf(/\bRedoc\.init\s*\(|\.loadSpec\s*\(/);
  const candidates = [
    () => script.variable("__redoc_state"),
    () => (typeof redoc === "string" ? { url: redoc } : { spec: redoc }),
    () => script.argumentsOf(/\bcreateApiReference\s*\(/)[1],
    ...(code.includes("SwaggerUI") ? SETTINGS.map((name) => () => script.variable(name)) : []),
    () => script.argumentsOf(/\bSwaggerUI(?:Bundle)?\s*\(/)[0],
  ];
  const { searchParams } = new URL(url);
  return candidates
    .values()
    .map((settings) => sourceIn(settings(), searchParams))
    .find(Boolean);
}
