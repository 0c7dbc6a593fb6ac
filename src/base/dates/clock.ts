import { MINUTE, offsetSize, timeOfDay } from "./calendar.ts";

/** Hours east of UTC. CST is North America's, as in RFC 822; other names with several meanings (IST) are left out. */
const ZONES_BY_OFFSET: readonly [number, string][] = [
  [-10, "hst"],
  [-9, "akst"],
  [-8, "pst akdt"],
  [-7, "mst pdt"],
  [-6, "cst mdt"],
  [-5, "est cdt"],
  [-4, "edt"],
  [-3, "brt adt"],
  [0, "z ut utc gmt wet"],
  [1, "cet met mez bst west wat"],
  [2, "cest mest mesz eet sast"],
  [3, "eest msk eat"],
  [7, "wib ict"],
  [8, "hkt sgt awst"],
  [9, "jst kst"],
  [9.5, "acst"],
  [10, "aest"],
  [10.5, "acdt"],
  [11, "aedt"],
  [12, "nzst"],
  [13, "nzdt"],
];
const ZONES: ReadonlyMap<string, number> = new Map(
  ZONES_BY_OFFSET.flatMap(([hours, names]) => names.split(" ").map((name) => [name, hours * 60 * MINUTE] as const)),
);

const OFFSET = /^(?:gmt|utc?|z)? ?([+-])(\d\d?)(?::?(\d\d))?(?: ?[a-z]{1,5})?$/;
const CLOCK = /^(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?)?(?: ?([ap])\.?m\b\.?)? ?(.*)$/;
const COMPACT_CLOCK = /^(\d\d)(\d\d)(\d\d)?(?!\d)/;

/** Ms east of UTC for a zone in lower case, 0 for none, NaN for an unknown one. */
export function readZone(text: string): number {
  if (text === "") return 0;
  const offset = OFFSET.exec(text);
  if (!offset) return ZONES.get(text) ?? Number.NaN;
  return (offset[1] === "-" ? -1 : 1) * offsetSize(Number(offset[2]), Number(offset[3] ?? 0));
}

/** Ms after midnight UTC for a time of day and its zone, in lower case; NaN if it is no time. */
export function readClock(text: string): number {
  const clock = CLOCK.exec(
    text.replace(COMPACT_CLOCK, (_, hour, minute, second = "00") => `${hour}:${minute}:${second}`),
  );
  if (!clock) return Number.NaN;
  const [, hours, minutes = "0", seconds = "0", fraction = "", half, zone] = clock;
  if (half && Number(hours) > 12) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, "0"));
  return timeOfDay(hour, Number(minutes), Number(seconds)) + milliseconds - readZone(zone);
}
