// Tells an API's description from other JSON and YAML, without parsing it.

/** What may come first in a description. Some generators sort the keys, so the version can stand anywhere. */
const TOP_KEY =
  "(?:openapi|swagger|info|jsonSchemaDialect|\\$schema|\\$self|servers|host|basePath|schemes|consumes|produces|paths|webhooks|components|definitions|parameters|responses|security\\w*|tags|externalDocs|x-[\\w-]+)";
const JSON_START = new RegExp(`^\\s*\\{\\s*"${TOP_KEY}"\\s*:`);
const YAML_PROLOGUE = /^(?:\s|#.*|%.*|---)*/;
const YAML_START = new RegExp(`^["']?${TOP_KEY}["']? *:`);
const JSON_VERSION = /"(?:openapi"\s*:\s*"?3|swagger"\s*:\s*"?2)[."\s,}]/;
const YAML_VERSION = /^["']?(?:openapi["']? *: +["']?3|swagger["']? *: +["']?2)\b/m;
const LIKELY_TYPE = /[/-](?:json|ya?ml)\b|openapi|swagger/i;
const LIKELY_PATH = /^[^?#]*(?:\.(?:json|ya?ml)|\/(?:openapi|swagger|api-docs))(?:[?#]|$)/i;

/** Whether the start of a body is worth a look. */
export function mayBeApiDescription(contentType: string, url: string): boolean {
  return LIKELY_TYPE.test(contentType) || LIKELY_PATH.test(url);
}

export function beginsAsApiDescription(start: string): boolean {
  const first = start.replace(YAML_PROLOGUE, "");
  // A licence in comments may fill all of the start.
  return JSON_START.test(start) || YAML_START.test(first) || (first === "" && start.includes("#"));
}

/** `whole` is asked for only if the text begins like a description. */
export function isApiDescription(start: string, whole: () => string): boolean {
  return beginsAsApiDescription(start) && (JSON_START.test(start) ? JSON_VERSION : YAML_VERSION).test(whole());
}
