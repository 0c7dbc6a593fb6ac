// Prints the median milliseconds that Pagefind's own client takes to give five results. Usage: FOLDER URL QUESTION...
import { pathToFileURL } from "node:url";

const [folder, url, ...questions] = process.argv.slice(2);
const pagefind = await import(pathToFileURL(`${folder}/pagefind.js`).href);
await pagefind.options({ basePath: url });
await pagefind.init();
const times = [];
for (const question of questions) {
  const start = performance.now();
  const { results } = await pagefind.search(question);
  await Promise.all(results.slice(0, 5).map((result) => result.data()));
  times.push(performance.now() - start);
}
console.log(times.sort((a, b) => a - b)[times.length >> 1]);
