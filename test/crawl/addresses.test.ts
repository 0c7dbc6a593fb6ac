import { expect, test } from "bun:test";
import { tidied } from "../../src/urls/names.ts";
import { directoryOf, Scope } from "../../src/urls/scope.ts";
import { isAction, isAsset } from "../../src/urls/unwanted.ts";

const at = (path: string) => `https://tea.example${path}`;
const SESSION = "0f3a9c27d41be8560f3a9c27d41be856";

test.each([
  ["/a?utm_source=x&id=1&fbclid=y#top", "/a?id=1"],
  [`/a?PHPSESSID=${SESSION}`, "/a"],
  [`/a;jsessionid=${SESSION}.node1?b=%20+`, "/a?b=%20+"],
  ["/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"],
  [`/topic?t=5&sid=${SESSION}`, "/topic?t=5"],
  ["/a?session_id=0f3a9c27-d41b-e856-0f3a-9c27d41be856", "/a"],
  ["/a?sid=k3j4h5g6f7d8&session=0f3a9c27-d41b-e856-0f3a-9c27d41be856", "/a"],
  ["/a?SID=qwhzkrptmvbxncjdqwhzkrptmv", "/a"],
  ["/bills?session=spring2024&sid=2024031501", "/bills?session=spring2024&sid=2024031501"],
  ["/a?", "/a"],
  ["/story?sid=123&s=tea&session=morning&ref=main", "/story?sid=123&s=tea&session=morning&ref=main"],
  ["/wiki/Tea_(drink)/;v=1", "/wiki/Tea_(drink)/;v=1"],
])("%s is tidied to %s", (path, tidy) => expect(tidied(at(path))).toBe(at(tidy)));

test.each([
  "/logout",
  "/account/sign_out/",
  "/Logout.aspx?next=/",
  "/api/auth/signout",
  "/wp-login.php?action=logout",
  "/tea?add-to-cart=7",
  "/cart/add?id=1",
  "/basket/remove/3",
  "/posts/12/delete",
  "/vote?id=3",
  "/delete/12",
  "/index.php?route=account/logout",
  "/wiki/Special:UserLogout",
  "/unsubscribe?u=1",
  "/docs/?do=logout",
  "/?_wpnonce=ab12",
  "/cart?add=5",
  "/cart.php?a=add&pid=1",
  "/cart/add-item?id=2",
  "/compare/add/4",
  "/add-to-cart/green-tea",
  "/add-to-basket.html?id=1",
  "/logout/f3a9c2",
  "/user/logout/confirm",
  "/session/destroy",
])("%s acts", (path) => expect(isAction(at(path))).toBe(true));

test.each([
  "/docs/auth/logout",
  "/logout.html",
  "/blog/how-to-log-out",
  "/sql-delete.html",
  "/api/delete",
  "/cart",
  "/search?q=logout",
  "/2024/05/vote-for-tea",
  "/?action=view",
  "/follow-up",
  "/docs/delete?lang=en",
  "/cart?step=address",
  "/add-to-cart.html",
  "/logout/overview",
])("%s does not act", (path) => expect(isAction(at(path))).toBe(false));

test("assets are told by the end of their path", () => {
  const assets = ["/a.PNG", "/a.min.js?v=2", "/a.tar.gz", "/font.woff2", "/a.mp4"];
  const pages = ["/a.pdf", "/a.js/", "/view?file=a.png", "/wiki/Node.js", "/wiki/File:Tea.jpg", "/css", "/v1.2"];
  expect([...assets, ...pages].filter((path) => isAsset(at(path)))).toEqual(assets);
});

test.each([
  ["/", [], "/"],
  ["/docs", ["/docs/a"], "/docs/"],
  ["/docs/", ["/docs/", "/docs/index.html", "/docs/?lang=de", "/docs-old/a"], "/"],
  ["/index.html", ["/index.html", "/index.html#top", "/index.html?x=1", "/a"], "/"],
  ["/docs/index.php", ["/docs/index.php", "/docs/"], "/docs/"],
  ["/docs/intro.html", ["/docs/a"], "/docs/"],
  ["/docs/intro/?x=1", ["/docs/other/"], "/docs/"],
])("with its links, %s %j has the directory %s", (path, others, directory) => {
  expect(directoryOf(at(path), others.map(at))).toBe(at(directory));
});

test("a scope takes in its twins, and no other host or port", () => {
  const scope = new Scope(at("/docs/"));
  const inside = ["http://www.tea.example/docs/a", at("/docs"), at("/docs?x=1")];
  const outside = [
    at("/docsx"),
    at("/?/docs/"),
    "https://tea.example:8443/docs/a",
    "https://tea.example.org/docs/",
    "https://a.tea.example/docs/",
  ];
  expect([...inside, ...outside].filter((url) => scope.has(url))).toEqual(inside);
  expect(scope.respelled(inside[0])).toBe(at("/docs/a"));
});
