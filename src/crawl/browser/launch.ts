// Starts a browser that has no network of its own, and sees to it that nothing of it outlasts the program.

import { type ChildProcess, spawn } from "node:child_process";
import { basename, resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { ScoutError } from "../../base/errors.ts";
import { shortened } from "../../base/urls.ts";
import { abortable } from "../../base/waiting.ts";
import type { Environment } from "../../net/proxies.ts";
import { Connection } from "./connection.ts";
import { installedBrowser } from "./executable.ts";
import { noSandbox, notInstalled, notStarted } from "./failures.ts";
import { newProfile, removeProfile } from "./profile.ts";

const START_MS = 30_000;
const LOG_DRAIN_MS = 50;
const KEPT_LOG_LENGTH = 4000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What interception does not see, such as WebSockets and prefetches, finds no address and a proxy that is not there. */
const NO_NETWORK = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--proxy-server=http://no-network.invalid",
  "--proxy-bypass-list=<-loopback>",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--block-new-web-contents",
];
const DISABLED_FEATURES = [
  // A site's frames must stay in the process of their page, where one snapshot and one script reach them.
  "IsolateSandboxedIframes",
  "OriginKeyedProcessesByDefault",
  // These make it slower to use a tab again.
  "BackForwardCache",
  "RenderDocument",
  "ProactivelySwapBrowsingInstance",
  "SpareRendererForSitePerProcess",
  "PaintHolding",
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "InitialWebUI",
  // These look for other machines.
  "MediaRouter",
  "DialMediaRouteProvider",
  "OptimizationHints",
  "Translate",
];
const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--enable-automation",
  "--no-startup-window",
  "--no-first-run",
  "--disable-extensions",
  "--disable-default-apps",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-gpu",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--deny-permission-prompts",
  "--mute-audio",
  "--password-store=basic",
  "--use-mock-keychain",
  "--blink-settings=imagesEnabled=false",
  `--disable-features=${DISABLED_FEATURES.join(",")}`,
  ...NO_NETWORK,
];

export interface BrowserSettings {
  /** By default an installed one is found. */
  browser?: string;
  noBrowserSandbox?: boolean;
  environment: Environment;
}

export class BrowserProcess {
  readonly connection: Connection;
  readonly #path: string;
  readonly #profile = newProfile();
  readonly #child: ChildProcess;
  /** Why it ended, once it has. */
  readonly #ended: Promise<string>;
  #log = "";

  constructor(path: string, { noBrowserSandbox }: BrowserSettings) {
    const profile = this.#profile;
    const flags = [...FLAGS, `--user-data-dir=${profile}`, ...(noBrowserSandbox ? ["--no-sandbox"] : [])];
    // The path of a socket in TMPDIR may not be long, so that is relative.
    const env = { ...process.env, TMPDIR: ".", XDG_CONFIG_HOME: profile, XDG_CACHE_HOME: profile };
    this.#path = path;
    this.#child = spawn(basename(path) === path ? path : resolve(path), flags, {
      cwd: profile,
      env,
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
      // A process group of its own lets one signal end it all.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    this.#ended = new Promise((ended) => {
      this.#child.on("error", (error: NodeJS.ErrnoException) => ended(error.code ?? error.message));
      // The end of its log may still be in the pipe.
      this.#child.on("exit", (status, signal) => setTimeout(ended, LOG_DRAIN_MS, signal ?? `exit status ${status}`));
    });
    const [, , log, output, input] = this.#child.stdio;
    log?.on("data", (text) => {
      this.#log = `${this.#log}${text}`.slice(0, KEPT_LOG_LENGTH);
    });
    this.connection = new Connection(output as Writable, input as Readable).on("close", this.#cleanUp);
    void this.#ended.then(() => {
      this.connection.close();
      for (const pipe of this.#child.stdio) pipe?.destroy();
    });
    process.on("exit", this.#cleanUp);
    for (const signal of SIGNALS) process.prependListener(signal, this.#interrupted);
  }

  /** Also the id of its process group. */
  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Its command line as it runs, which a wrapper may have added to. */
  async started(): Promise<string[]> {
    const asked = this.connection.send<{ arguments: string[] }>("Browser.getBrowserCommandLine");
    try {
      return (await abortable(asked, AbortSignal.timeout(START_MS))).arguments;
    } catch {
      const isSilent = !this.connection.isClosed;
      this.connection.close();
      const ending = await this.#ended;
      if (/sandbox|namespace/i.test(this.#log)) throw noSandbox();
      const complaint = /(?:FATAL[^\]]*\]|error while) *(.*)/.exec(this.#log)?.[1];
      const cause = isSilent ? `no answer in ${START_MS / 1000} s` : (complaint ?? ending);
      throw notStarted(this.#path, shortened(cause));
    }
  }

  /** A program that handles the signal itself ends in its own time. */
  readonly #interrupted = (signal: NodeJS.Signals): void => {
    if (process.listenerCount(signal) > 1) return;
    this.connection.close();
    process.kill(process.pid, signal);
  };

  readonly #cleanUp = (): void => {
    process.off("exit", this.#cleanUp);
    for (const signal of SIGNALS) process.off(signal, this.#interrupted);
    try {
      if (this.pid) process.kill(process.platform === "win32" ? this.pid : -this.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
    removeProfile(this.#profile);
  };
}

/** Rejects with the reason `no_browser`. */
export async function launch(settings: BrowserSettings): Promise<BrowserProcess> {
  const path = settings.browser ?? installedBrowser(settings.environment);
  if (!path) throw notInstalled();
  if (!Bun.which(path)) throw notStarted(path, "there is no such program");
  if (process.platform === "linux" && process.getuid?.() === 0 && !settings.noBrowserSandbox) throw noSandbox();
  try {
    const browser = new BrowserProcess(path, settings);
    const flags = await browser.started();
    if (settings.noBrowserSandbox || !flags.includes("--no-sandbox")) return browser;
    browser.connection.close();
    throw noSandbox();
  } catch (error) {
    throw error instanceof ScoutError ? error : notStarted(path, (error as Error).message);
  }
}
