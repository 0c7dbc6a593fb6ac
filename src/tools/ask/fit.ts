import { sizeAsJson } from "../../base/limits.ts";
import { shortenedPassage } from "../../rank/passages/split.ts";
import type { AskResult } from "../../schemas/ask.ts";

/** A passage that is cut shorter says too little to be worth its place. */
const SHORTEST_TEXT = 200;

/** Shortens the last results first, and leaves out one that would be too short. Their addresses give the rest. */
export function fitted(results: AskResult[], bytes: number): AskResult[] {
  const kept = results.map((result) => ({ ...result }));
  const excess = (): number => sizeAsJson(kept) - bytes;
  for (const result of kept.slice(1).reverse()) {
    const whole = result.text;
    for (let length = whole.length; excess() > 0 && length > SHORTEST_TEXT; ) {
      length = Math.max(SHORTEST_TEXT, length - Math.ceil(excess() / 3) - 10);
      result.text = shortenedPassage(whole, length);
    }
  }
  while (excess() > 0 && kept.length > 1) kept.pop();
  return kept;
}
