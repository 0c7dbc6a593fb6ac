import { expect, test } from "bun:test";
import { Versions } from "../../src/changes/versions.ts";
import { convertPage } from "../../src/content/convert.ts";
import { extractedFrom } from "../../src/content/document.ts";

const url = "https://tea.test/page";
const PROSE =
  "<p>The harbour board met on Tuesday, and after three hours of argument it agreed to deepen the basin.</p>";

async function differ(before: string, after: string, contentType = "text/html", passesBuilds = false) {
  const [earlier, later] = await Promise.all(
    [before, after].map(async (part) => {
      const body = contentType === "text/html" ? `<main><h1>Quay</h1>${PROSE.repeat(2)}<p>${part}</p></main>` : part;
      const wants = { links: true, sections: true, buttons: true };
      return extractedFrom(
        await convertPage({ bytes: Buffer.from(body), contentType, url, form: "markdown", wants }),
        url,
      ).text;
    }),
  );
  return new Versions([earlier, later], [url, url]).differ(passesBuilds);
}

const link = (href: string) => `See <a href="${href}">the list</a> for more.`;

test.each([
  ["Last updated on Mar 3, 2026 at 09:15 UTC.", "Last updated on Apr 14, 2026 at 11:00 UTC."],
  ["<em>Updated: <b>3 May 2026</b></em>", "<em>Updated: <b>14 June 2026</b></em>"],
  ["This page was last edited on 3 May 2026, at 09:15.", "This page was last edited on 4 May 2026, at 10:15."],
  ["Ann · Generated on 2026-05-03T09:15:00Z", "Ann · Generated on 2026-05-04T10:00:00Z"],
  ["Dernière mise à jour le 3 mai 2026", "Dernière mise à jour le 1er juin 2026"],
  ["最終更新日: 2026年5月3日", "最終更新日: 2026年6月14日"],
  ["Last modified: Tuesday, Sept. 1, 2026", "Last modified: Wed, 2 Sep 2026 10:00:00 GMT"],
  ["Обновлено 3 мая 2026", "Обновлено 14 июня 2026"],
  ["Stand: 31.03.26", "Stand: 1. April 2026"],
  ["Posted yesterday", "Posted 2 days ago"],
  [link("/image?url=%2Fmap.3f9c1b7a.png&dpl=dpl_A1"), link("/image?url=%2Fmap.e04d52c6.png&dpl=dpl_B2")],
  ["Last updated on May 01, 2026 (10:00 UTC).", "Last updated on May 02, 2026 (11:00 UTC)."],
  ["Last modified: Tue May 5 10:00:00 UTC 2026", "Last modified: Wed May 6 11:00:00 UTC 2026"],
  ["Last updated at 10:30 on 3rd of May", "Last updated at 11:30 on 4th of June"],
  [link("/list?_wpnonce=0abcdef012&v=1712000000"), link("/list?_wpnonce=1abcdef012&v=1712000001")],
  [link("/list.3f9c1b7a.pdf"), link("/list.71234567.pdf")],
  ["Posted an hour ago by Ann", "Posted 3 days ago by Ann"],
  [link("/list.pdf?v=1712"), link("/list.pdf?v=1713")],
  [link("/list.3f9c1b7a.pdf"), link("/list.e04d52c6.pdf")],
  [link("/assets/list-B3x_k9Qa.pdf"), link("/assets/list-Dq8-zzT1.pdf")],
  [link("https://code.test/blob/3f9c1b7/list.py"), link("https://code.test/blob/e04d52c/list.py")],
  [link("/list?utm_source=a"), link("/list?utm_source=b")],
])("%s is not changed by becoming %s", async (before, after) => {
  expect(await differ(before, after)).toBe(false);
});

test.each([
  ["Updated: 3 May 2026, the limit is 100.", "Updated: 4 May 2026, the limit is 10."],
  ["The lock closes on 3 May 2026.", "The lock closes on 4 May 2026."],
  ["The bridge was built on 3 May 1926.", "The bridge was built on 3 May 1927."],
  ["Changed default port 2020", "Changed default port 2022"],
  ["Updated lodash 4.17.20", "Updated lodash 4.17.21"],
  ["Updated: 1.2.10", "Updated: 1.2.11"],
  ["Built: May 1926", "Built: May 1962"],
  ["It was settled 5000 years ago.", "It was settled 7000 years ago."],
  ["3日前までに取り消せます", "7日前までに取り消せます"],
  ['<pre>git log --since="2 days ago"</pre>', '<pre>git log --since="3 days ago"</pre>'],
  ["Use <code>date -d '2 days ago'</code>.", "Use <code>date -d '3 days ago'</code>."],
  ["Updated 3 markers", "Updated 4 markers"],
  [link("/setup.exe?version=2.0"), link("/setup.exe?version=2.1")],
  [link("/prices.20260501.pdf"), link("/prices.20260601.pdf")],
  ["We build 3 boats.", "We build 4 boats."],
  [link("/prices-2025.pdf"), link("/prices-2026.pdf")],
  [link("/uploads/3f9c1b7a.pdf"), link("/uploads/e04d52c6.pdf")],
  [link("https://video.test/watch?v=12"), link("https://video.test/watch?v=13")],
  ['<img src="/a.png" alt="Map">', '<img src="/b.png" alt="Map">'],
  ["<button>Add to basket</button>", "<button disabled>Sold out</button>"],
  ['<input type="submit" value="Book">', '<input type="submit" value="Full">'],
])("%s is changed by becoming %s", async (before, after) => {
  expect(await differ(before, after)).toBe(true);
});

test("only a number straight after its word is a build's, and in a file that is no page every edit counts", async () => {
  expect(await differ("Build 12, commit 3f9c1b7", "Build 13, commit e04d52c", "text/html", true)).toBe(false);
  expect(await differ("npm run build -- --port 3000", "npm run build -- --port 8000", "text/html", true)).toBe(true);
  expect(await differ("Updated: 3 May 2026", "Updated: 4 May 2026", "text/plain")).toBe(true);
});

test.each([
  ["Quay (closed)", "Quay", true],
  ["Quay (closed) | Harbour", "Quay | Harbour", true],
  ["Quay | Harbour 2.0", "Quay | Harbour 2.1", false],
])("the titles %p and %p differ: %p", async (before, after, isChange) => {
  expect(await differ(`<title>${before}</title>`, `<title>${after}</title>`)).toBe(isChange);
});
