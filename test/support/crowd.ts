import { serveSite } from "./site.ts";

/** A slow site that counts the most requests it has had at one time. Use with `using`. */
export async function serveCrowdCounter() {
  let [running, most] = [0, 0];
  const after = async () => {
    most = Math.max(most, ++running);
    await Bun.sleep(30);
    running--;
  };
  const site = await serveSite({ "*": { body: "{origin}/page", after } });
  return Object.assign(site, { mostAtOnce: () => most });
}
