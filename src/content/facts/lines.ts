/** Gives the line of each place in a text. The places must be asked for in their order. */
export function lineCounter(text: string): (place: { start: number }) => number {
  let [line, lineEnd] = [1, text.indexOf("\n")];
  return ({ start }) => {
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    return line;
  };
}
