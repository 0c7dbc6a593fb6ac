/** A value for each block of a page, by the name of the feature. */
export type Features = Record<string, Float32Array>;

type Feature<Row> = (row: Row, index: number) => number | boolean;

export function columnsOf<Row>(rows: Row[], features: Record<string, Feature<Row>>): Features {
  const columns: Features = {};
  for (const [name, feature] of Object.entries(features)) {
    const column = new Float32Array(rows.length);
    for (let index = 0; index < rows.length; index++) column[index] = Number(feature(rows[index], index));
    columns[name] = column;
  }
  return columns;
}

/** The same features for each level of rows, with the level after their names. */
export function columnsByLevel<Row>(levels: Row[][], features: Record<string, Feature<Row>>): Features {
  const columns = levels.flatMap((rows, level) =>
    Object.entries(columnsOf(rows, features)).map(([name, column]) => [`${name} ${level}`, column]),
  );
  return Object.fromEntries(columns);
}

/** Gives the total of the values from one index up to another, either of which may lie past an end. */
export function rangeSums(values: number[]): (from: number, to: number) => number {
  const sums = new Float64Array(values.length + 1);
  for (let index = 0; index < values.length; index++) sums[index + 1] = sums[index] + values[index];
  return (from, to) => sums[Math.min(to, values.length)] - sums[Math.max(from, 0)];
}
