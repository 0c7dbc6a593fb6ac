// Reads an app's pages with Playwright as it is commonly used: four tabs, and a new page until the network is idle.
// Usage: render-peer.mjs BROWSER URL...
import { chromium } from "playwright-core";

const [executablePath, ...urls] = process.argv.slice(2);
const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const browser = await chromium.launch({ executablePath, args });
const context = await browser.newContext();

async function work() {
  for (let url = urls.shift(); url; url = urls.shift()) {
    const page = await context.newPage();
    await page.goto(url, { waitUntil: "networkidle" });
    console.log(JSON.stringify(await page.content()));
    await page.close();
  }
}

await Promise.all([work(), work(), work(), work()]).finally(() => browser.close());
