// What the audit remembers of each page entry, for the checks that compare entries.

import { MINUTE } from "../base/dates/calendar.ts";
import type { Place } from "../schemas/audit.ts";
import { urlsOf } from "../sitemaps/parse/file.ts";
import type { Entry } from "./entry-reader.ts";
import { PURPOSES, UrlRegister } from "./url-register.ts";

/** Two ids and a direction fill the 53 bits that a number holds exactly. */
const ID_LIMIT = 2 ** 26;

/** Which page names which as an alternate, in eight bytes a link. */
class HreflangLinks {
  readonly register: UrlRegister;
  /** The lower id, the higher id and the direction, so that sorting puts each link beside its return. */
  #links = new Float64Array(256);
  #size = 0;

  constructor(register: UrlRegister) {
    this.register = register;
  }

  get bytes(): number {
    return this.#links.byteLength;
  }

  add(from: number, to: number): void {
    if (from === to || Math.max(from, to) >= ID_LIMIT) return;
    if (this.#size === this.#links.length) {
      this.#links = new Float64Array(this.#links.buffer.transfer(2 * this.#links.byteLength));
    }
    this.#links[this.#size++] = 2 * (Math.min(from, to) * ID_LIMIT + Math.max(from, to)) + (from > to ? 1 : 0);
  }

  /** Each link that has none in the other direction, once. */
  *oneWay(): Generator<{ from: number; to: number }> {
    const links = this.#links.subarray(0, this.#size).sort();
    for (let first = 0, next = 0; first < links.length; first = next) {
      const pair = Math.floor(links[first] / 2);
      while (next < links.length && Math.floor(links[next] / 2) === pair) next++;
      if (links[first] !== links[next - 1]) continue;
      const [low, high] = [Math.floor(pair / ID_LIMIT), pair % ID_LIMIT];
      yield links[first] % 2 === 0 ? { from: low, to: high } : { from: high, to: low };
    }
  }
}

/** Finds the minute that most dates share, if there is one. Minutes, because a generator's stamps drift as it runs. */
class LastmodMinutes {
  readonly #minutes: number[] = [];
  /** The candidate of a Boyer-Moore majority vote. */
  #minute = 0;
  #lead = 0;
  #place: Place | undefined;

  get size(): number {
    return this.#minutes.length;
  }

  get bytes(): number {
    return 8 * this.size;
  }

  add(time: number, { place, layout }: Entry): void {
    const minute = Math.floor(time / MINUTE);
    this.#minutes.push(minute);
    if (this.#lead === 0) {
      this.#minute = minute;
      this.#place = { sitemap: place.sitemap, line: layout.field.lastmod?.line, url: place.url };
    }
    this.#lead += minute === this.#minute ? 1 : -1;
  }

  /** The commonest minute and an entry that has it, provided that more than half share one. */
  commonest(): { time: number; count: number; place: Place | undefined } {
    const count = this.#minutes.reduce((sum, minute) => sum + (minute === this.#minute ? 1 : 0), 0);
    return { time: this.#minute * MINUTE, count, place: this.#place };
  }
}

function purposeOf({ file: { format }, layout }: Entry): number {
  if (format === "rss" || format === "atom" || format === "llms") return PURPOSES.feed;
  let purpose: number = layout.links.length > 0 ? PURPOSES.link : PURPOSES.page;
  for (const { name } of layout.extensions) purpose = Math.max(purpose, PURPOSES[name as "image"]);
  return purpose;
}

export class Inventory {
  readonly register = new UrlRegister();
  readonly links = new HreflangLinks(this.register);
  readonly lastmods = new LastmodMinutes();
  /** How many distinct URLs each origin has. */
  readonly origins = new Map<string, number>();

  get bytes(): number {
    return this.register.bytes + this.links.bytes + this.lastmods.bytes;
  }

  /** Sets the entry's `earlier`, and tells whether its URL is new. */
  add(entry: Entry, row: number): boolean {
    const { register } = this;
    const { url, place, alternates, modified, host, facts } = entry;
    const id = register.idOf(url);
    const isNew = !register.isListed(id);
    const hasAlternates = alternates.length > 0;
    const listing = { file: facts.number, row, line: place.line, purpose: purposeOf(entry), hasAlternates };
    entry.earlier = register.list(id, listing);
    for (const alternate of alternates) {
      if (!alternate || alternate === url) continue;
      register.keepUrls(facts.number, urlsOf(entry.file));
      this.links.add(id, register.idOf(alternate));
    }
    if (!isNew) return false;
    this.origins.set(host.origin, (this.origins.get(host.origin) ?? 0) + 1);
    if (!Number.isNaN(modified)) this.lastmods.add(modified, entry);
    return true;
  }
}
