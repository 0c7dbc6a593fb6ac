// Tells why an address, as a page writes it, can lead nowhere.

const LOCAL_FILE = /^(?:file:|[a-z]:[\\/])/i;
/** The letters of `https` in any order, or one letter wrong or too many. */
const NEARLY_HTTP = /^(?:(?=[hps]*t)[htps]{3,7}|.ttps?|h.tps?|ht.ps?|htt.s?|https?\w|\whttps?):/i;
/** A lost colon or slash, or the scheme twice. A browser takes these for a path, or for a host named `https`. */
const BAD_PUNCTUATION = /^https?(?:;?\/\/|:(?![/\\]{2})|:\/\/https?:?\/\/)/i;

/** `url` is the address that it was resolved to, if it is one that a reader could follow. */
export function problemWithAddress(href: string, url: string | undefined): string | undefined {
  // Nearly every address is sound, and one of these two tests shows that.
  if (url !== undefined && (href[0] === "/" || href[0] === "#")) return undefined;
  const written = href.trim();
  const isMisspelt = BAD_PUNCTUATION.test(written) || (!url && !/^https?:/i.test(written) && NEARLY_HTTP.test(written));
  if (isMisspelt) return "It does not begin with exactly http:// or https://";
  if (url !== undefined) return undefined;
  if (LOCAL_FILE.test(written)) return "It names a file on the author's disk";
  // Other programs read their own schemes in their own ways.
  const isForBrowser = /^https?:/i.test(written) || !/^[a-z][a-z\d+.-]*:/i.test(written);
  return isForBrowser && !URL.canParse(written, "https://host/") ? "It cannot be read as a URL" : undefined;
}
