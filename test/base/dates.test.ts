import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { endOf, startOf } from "../../src/base/dates/dates.ts";

test.each([
  "2024-03-21T14:30:00Z",
  "2024-03-21T14:30",
  "2024-03-21 14:30:00",
  "2024-03-21t14:30:00z",
  "2024-03-21T14:30:00.0004999Z",
  "2024-03-21T14:30:00,000Z",
  "2024-03-21T16:30:00+0200",
  "2024-03-21T16:30+02",
  "2024-03-21T09:00:00-05:30",
  "2024-03-21 14:30:00 UTC",
  "2024-03-21 15:30:00 +0100 CET",
  "2024-03-21T15:30:00+01:00[Europe/Paris]",
  "\n 2024-3-21 2:30 PM ",
  "20240321T143000Z",
  "20240321143000",
  "202403211430",
  "Thu, 21 Mar 2024 14:30:00 GMT",
  "Thu, 21 Mar 24 07:30 PDT",
  "Thursday, 21-Mar-24 14:30:00 GMT",
  "Thu Mar 21 14:30:00 2024",
  "Thu Mar 21 23:30:00 JST 2024",
  "Thu Mar 21 2024 15:30:00 GMT+0100 (Central European Standard Time)",
  "March 21st, 2024 at 2:30 p.m.",
  "3/21/2024 2:30:00 PM",
  "1711031400",
  "1711031400000",
])("%j is one moment", (text) => {
  const moment = Date.UTC(2024, 2, 21, 14, 30);
  expect([startOf(text), endOf(text)]).toEqual([moment, moment]);
});

test.each([
  "2024-03-21",
  "2024-03-21Z",
  "2024/03/21",
  "2024.03.21",
  "2024-3-21",
  "20240321",
  "March 21, 2024",
  "21 Mar 2024",
  "21st of March, 2024",
  "21.03.2024",
  "03/21/2024",
  "2024年3月21日",
])("%j covers a day", (text) => {
  expect([startOf(text), endOf(text)]).toEqual([Date.UTC(2024, 2, 21), Date.UTC(2024, 2, 22) - 1]);
});

test.each([
  ["2024", Date.UTC(2024, 0), Date.UTC(2025, 0)],
  ["2024-02", Date.UTC(2024, 1), Date.UTC(2024, 2)],
  ["Dec 2023", Date.UTC(2023, 11), Date.UTC(2024, 0)],
  ["March 2024", Date.UTC(2024, 2), Date.UTC(2024, 3)],
  ["05/05/2024", Date.UTC(2024, 4, 5), Date.UTC(2024, 4, 6)],
  ["2024-03-21+02:00", Date.UTC(2024, 2, 20, 22), Date.UTC(2024, 2, 21, 22)],
])("%j covers its whole period", (text, start, next) => {
  expect([startOf(text), endOf(text)]).toEqual([start, next - 1]);
});

test.each([
  "",
  "soon 1",
  "soon 2024",
  "7",
  "2023-02-29",
  "1900-02-29",
  "2024-04-31",
  "2024-13",
  "0000-00-00",
  "0001-01-01T00:00:00",
  "20x4-03-21",
  "01/02/2024",
  "13/13/2024",
  "2024-03-21T25:00:00Z",
  "2024-03-21T10:61",
  "2024-03-21T10:00:00+25:00",
  "2024-03-21T10:00:00 XYZ",
  "2024-03-21 or so",
])("%j is not a date", (text) => {
  expect([startOf(text), endOf(text)]).toEqual([Number.NaN, Number.NaN]);
});

test("reads back what Date prints, in any century", () => {
  const dates = fc.date({ min: new Date("1000-01-01"), max: new Date("9999-12-31"), noInvalidDate: true });
  const readsBack = fc.property(dates, (date) => {
    expect(startOf(date.toISOString())).toBe(date.getTime());
    expect(startOf(date.toISOString().toLowerCase())).toBe(date.getTime());
    expect(startOf(date.toUTCString())).toBe(date.getTime() - date.getUTCMilliseconds());
  });
  fc.assert(readsBack, { seed: 1, numRuns: 1000 });
});
