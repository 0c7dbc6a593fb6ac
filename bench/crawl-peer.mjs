// Follows a site's links with Crawlee, under Node. Usage: crawl-peer.mjs URL
import { CheerioCrawler, Configuration, LogLevel, log } from "@crawlee/cheerio";

log.setLevel(LogLevel.OFF);

async function requestHandler({ enqueueLinks }) {
  await enqueueLinks();
}

const inMemory = new Configuration({ persistStorage: false });
await new CheerioCrawler({ minConcurrency: 5, maxConcurrency: 5, requestHandler }, inMemory).run([process.argv[2]]);
