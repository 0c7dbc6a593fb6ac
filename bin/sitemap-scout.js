#!/usr/bin/env node
// The npm package's command.
import { startBun, whyNotStarted } from "./bun.js";

// A server stops gently on SIGINT or SIGTERM, and at once on a second of the same kind. Ctrl-C reaches the whole process
// group, so the child has had it already: passed on as the other kind, it still counts as one.
const PASSED_ON_AS = { SIGINT: "SIGTERM", SIGTERM: "SIGINT", SIGHUP: "SIGHUP" };
// npx passes on its own copy of a signal to the group, too.
const ECHO_MS = 100;

const child = startBun("main.ts", process.argv.slice(2), { stdio: "inherit" });
let received;
let receivedAt = 0;
for (const [signal, other] of Object.entries(PASSED_ON_AS)) {
  process.on(signal, () => {
    const isEcho = signal === received && Date.now() - receivedAt < ECHO_MS;
    [received, receivedAt] = [signal, Date.now()];
    // On Windows any signal kills at once, and the console has told the child itself.
    if (!isEcho && !(process.platform === "win32" && signal === "SIGINT")) child.kill(other);
  });
}

child.on("error", (error) => {
  console.error(`error: ${whyNotStarted(error)}`);
  process.exit(1);
});

child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) process.removeAllListeners(received ?? signal).kill(process.pid, received ?? signal);
});
