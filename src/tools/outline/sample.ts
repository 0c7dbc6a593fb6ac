import { SeededRandom } from "../../base/random.ts";
import { detached } from "../../base/url-text.ts";

const SIZE = 48;
/** A longer URL would not be shown, and is not worth holding. */
const LONGEST_URL = 2000;

/** An even sample of a stream of URLs, by reservoir sampling. */
export class Sample {
  readonly urls: string[] = [];
  private seen = 0;
  private readonly random = new SeededRandom();

  offer(url: string): void {
    if (url.length > LONGEST_URL) return;
    const drawn = this.random.below(this.seen + 1);
    const place = this.seen < SIZE ? this.seen : drawn;
    this.seen++;
    if (place < SIZE) this.urls[place] = detached(url);
  }
}
