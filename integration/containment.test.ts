// A page tries each way that we know of to reach a listener, and each listener is on loopback and the test's own.
import { expect, test } from "bun:test";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { listen, until } from "../test/support/network.ts";
import { redirectTo, serveSite } from "../test/support/site.ts";
import { browsersUnder, CHROMIUM, openPlace, shell } from "./support/browser.ts";

/** Otherwise WebRTC sends nothing to loopback, contained or not. */
const LOOPBACK_PEERS = "--allow-loopback-in-peer-connection";

const script = (code: string) => `<script>${code}</script>`;
const worker = (host: string) => `/worker.js?${host}`;
const peer = (scope: string, urls: string) =>
  `{ const peer = new ${scope}.RTCPeerConnection({ iceServers: [{ urls: '${urls}', username: 'a', credential: 'b' }] });
     (window.peers ??= []).push(peer); peer.createDataChannel('x'); peer.setLocalDescription(); }`;
const NEW_FRAME = "(document.body.appendChild(document.createElement('iframe')).contentWindow)";

/** The markup of each attempt on a host. Those named UDP get a listener for that. */
const ATTEMPTS: Record<string, (host: string) => string> = {
  fetch: (host) => script(`fetch("http://${host}/")`),
  redirect: (host) => script(`fetch("/away?${host}")`),
  script: (host) => `<script async src="http://${host}/"></script>`,
  image: (host) => `<img src="http://${host}/">`,
  frame: (host) => `<iframe src="http://${host}/"></iframe>`,
  form: (host) =>
    `<iframe name="out"></iframe><form target="out" action="http://${host}/"></form>${script("document.forms[0].submit()")}`,
  window: (host) => script(`fetch("/later").then(() => open("http://${host}/"))`),
  beacon: (host) => script(`navigator.sendBeacon("http://${host}/")`),
  stream: (host) => script(`new EventSource("http://${host}/")`),
  WebSocket: (host) => script(`new WebSocket("ws://${host}/")`),
  prefetch: (host) => `<link rel="prefetch" href="http://${host}/">`,
  speculation: (host) => `<script type="speculationrules">{"prefetch":[{"urls":["http://${host}/"]}]}</script>`,
  worker: (host) => script(`window.own = new Worker("${worker(host)}")`),
  "shared worker": (host) => script(`window.shared = new SharedWorker("${worker(host)}")`),
  "service worker": (host) => script(`navigator.serviceWorker.register("${worker(host)}")`),
  "WebRTC over TCP": (host) => script(peer("window", `turn:${host}?transport=tcp`)),
  "WebRTC over UDP": (host) => script(peer("window", `stun:${host}`)),
  "WebRTC over UDP from a new frame": (host) => script(peer(NEW_FRAME, `stun:${host}`)),
  "WebRTC over UDP from a sandboxed frame": (host) =>
    `<iframe sandbox="allow-scripts" srcdoc="${script(peer("window", `stun:${host}`))}"></iframe>`,
  "WebTransport over UDP": (host) => script(`window.transport = new WebTransport("https://${host}/")`),
};

/** Use with `using`. */
async function servePage({ isControl = false } = {}) {
  const [reached, parts] = [new Set<string>(), new DisposableStack()];
  const site = parts.use(await serveSite());
  let markup = "";
  for (const [name, attempt] of Object.entries(ATTEMPTS)) {
    const tcp = parts.use(await listen(createServer((socket) => reached.add(name) && socket.destroy())));
    const udp = parts.adopt(
      createSocket("udp4", () => reached.add(name)),
      (socket) => void socket.close(),
    );
    await once(udp.bind(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${name.includes("UDP") ? udp.address().port : tcp.port}`;
    site.routes[`/away?${host}`] = redirectTo(`http://${host}/`);
    site.routes[worker(host)] = { headers: { "content-type": "text/javascript" }, body: `fetch("http://${host}/")` };
    markup += attempt(host);
  }
  site.routes["/"] = shell('fetch("/wait").then(() => draw("All was tried."))', markup);
  // A page that a new window hides prefetches nothing.
  site.routes["/later"] = { after: () => until(() => !isControl || reached.has("speculation")) };
  site.routes["/wait"] = { after: () => Bun.sleep(2000) };
  return { origin: site.origin, reached, [Symbol.dispose]: () => parts.dispose() };
}

test("each attempt gets through in a browser that is left to itself", async () => {
  using place = openPlace();
  using page = await servePage({ isControl: true });
  const flags = ["--headless", "--no-sandbox", "--no-proxy-server", "--disable-popup-blocking", LOOPBACK_PEERS];
  const offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"];
  const command = [CHROMIUM, ...flags, ...offline, `--user-data-dir=${place.temporary}/profile`, page.origin];
  const browser = Bun.spawn(command, { ...place, stderr: "ignore", detached: true });
  const giveUpAt = Date.now() + 60_000;
  await until(() => page.reached.size === Object.keys(ATTEMPTS).length || Date.now() > giveUpAt);
  process.kill(-browser.pid, "SIGKILL");
  await until(() => browsersUnder(place.temporary).length === 0);
  expect([...page.reached].sort()).toEqual(Object.keys(ATTEMPTS).sort());
});

test.each([
  ["as we start it", ""],
  [
    "whose proxy and WebRTC settings are overridden, as a managed policy can",
    "--no-proxy-server --webrtc-ip-handling-policy=default",
  ],
])("none gets through in a browser %s", async (_, overrides) => {
  using place = openPlace();
  using page = await servePage();
  const wrapper = join(place.cwd, "chromium");
  writeFileSync(wrapper, `#!/bin/sh\nexec ${CHROMIUM} "$@" ${LOOPBACK_PEERS} ${overrides}\n`, { mode: 0o755 });
  const { stdout } = await place.scout(["fetch", page.origin, "--browser", wrapper]);
  expect([stdout, [...page.reached]]).toEqual([expect.stringContaining("All was tried."), []]);
});
