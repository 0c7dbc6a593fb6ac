// Suggests the name that a person probably meant to type.

/** The Levenshtein distance. */
function distance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + Number(a[i] !== b[j])));
    above = row;
  }
  return above[b.length];
}

/** Returns a sentence to append to an error, or "". */
export function didYouMean(typed: string, names: readonly string[], prefix = ""): string {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const word = plain(typed.slice(0, 60));
  const within = (edits: number): string[] => names.filter((name) => distance(word, plain(name)) <= edits);
  const overlapping = names.filter(
    (name) => word.length > 2 && (plain(name).includes(word) || word.startsWith(plain(name))),
  );
  const likely = [within(0), within(1), overlapping, within(word.length > 4 ? 2 : 0)].find(({ length }) => length > 0);
  if (!likely) return "";
  const suggestions = likely.slice(0, 3).map((name) => prefix + name);
  return ` Did you mean ${suggestions.join(" or ")}?`;
}
