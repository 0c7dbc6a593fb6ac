// https://www.rfc-editor.org/rfc/rfc8288#section-3

/** The canonical addresses in a `Link` header, absolute. */
export function canonicalsOfHeader(link: string, url: string): string[] {
  return [...link.matchAll(/<([^<>]*)>([^<]*)/g)]
    .filter(([, , parameters]) => /;\s*rel\s*=\s*(?:"[^"]*)?\bcanonical\b/i.test(parameters))
    .flatMap(([, href]) => URL.parse(Buffer.from(href, "latin1").toString(), url)?.href ?? []);
}
