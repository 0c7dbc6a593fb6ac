// Finds an installed browser. None is ever downloaded.

import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment } from "../../net/proxies.ts";

const COMMANDS = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge"];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS = [
  "Google/Chrome/Application/chrome.exe",
  "Chromium/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];

function candidates({ PATH = "" }: Environment): string[] {
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    // A relative folder would let a checkout supply the browser.
    names.flatMap((name) => folders.flatMap((folder) => (folder && isAbsolute(folder) ? join(folder, name) : [])));
  if (process.platform === "win32") {
    const folders = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].map((name) => process.env[name]);
    return within(folders, WINDOWS_PROGRAMS);
  }
  const onPath = within(PATH.split(delimiter), COMMANDS);
  if (process.platform !== "darwin") return onPath;
  const apps = MAC_APPS.map((name) => `${name}.app/Contents/MacOS/${name}`);
  return [...within(["/Applications", join(homedir(), "Applications")], apps), ...onPath];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function installedBrowser(environment: Environment): string | undefined {
  return candidates(environment).find(isExecutable);
}
