// The npm package, installed away from the checkout on a PATH that has no Bun.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { optionalDependencies } from "../package.json";
import { htmlPage, series, serveSite, sitemapIndex, urlset } from "../test/support/site.ts";
import { type Program, testProgram } from "./support/program.ts";
import { outputOf } from "./support/run.ts";

const ROOT = join(import.meta.dir, "..");
const scratch = mkdtempSync(join(tmpdir(), "sitemap-scout-"));
const [tools, repository] = [join(scratch, "tools"), join(scratch, "repository")];
/** npm keeps the user's registry and certificates. */
const npmEnv = { ...process.env, PATH: tools };
const sources = { tarball: "", git: `git+file://${repository}` };

/** The strict settings that `bun init` writes, and the optional ones besides. */
const CONSUMER_SETTINGS = {
  lib: ["ESNext"],
  target: "ESNext",
  module: "Preserve",
  moduleResolution: "bundler",
  types: ["bun-types"],
  typeRoots: [join(ROOT, "node_modules")],
  allowImportingTsExtensions: true,
  verbatimModuleSyntax: true,
  noEmit: true,
  strict: true,
  skipLibCheck: true,
  noFallthroughCasesInSwitch: true,
  noUncheckedIndexedAccess: true,
  noImplicitOverride: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  noPropertyAccessFromIndexSignature: true,
  exactOptionalPropertyTypes: true,
};

/** As a Node project compiles its own files. */
const NODE_SETTINGS = {
  ...CONSUMER_SETTINGS,
  target: "ES2022",
  module: "NodeNext",
  moduleResolution: "NodeNext",
  allowImportingTsExtensions: false,
  noEmit: false,
};

/** Every program on the PATH but Bun. Git's own scripts need many. */
function linkTools(): void {
  mkdirSync(tools);
  const folders = (process.env.PATH ?? "").split(":").filter((folder) => existsSync(folder));
  for (const name of new Set(folders.flatMap((folder) => readdirSync(folder)))) {
    const path = Bun.which(name);
    if (path && !/^bunx?$/.test(name)) symlinkSync(path, join(tools, name));
  }
}

/** A repository of the files as they are now, committed or not. */
async function snapshot(): Promise<void> {
  const git = (cwd: string, ...args: string[]) => outputOf(["git", ...args], { cwd, env: process.env });
  const files = (await git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  await git(repository, "init");
  await git(repository, "add", ".");
  await git(repository, "-c", "user.name=Test", "-c", "user.email=test@tea.test", "commit", "-m", "Snapshot");
}

async function install(source: string, flags: string[]): Promise<Program> {
  const cwd = mkdtempSync(join(scratch, "user-"));
  const isGlobal = flags.includes("--global");
  await Bun.write(join(cwd, "package.json"), '{ "type": "module" }');
  const env = isGlobal ? { ...npmEnv, npm_config_prefix: join(cwd, "prefix") } : npmEnv;
  await outputOf([join(tools, "npm"), "install", "--prefer-offline", ...flags, source], { cwd, env });
  return { path: join(cwd, isGlobal ? "prefix/bin" : "node_modules/.bin", "sitemap-scout"), cwd, env: { PATH: tools } };
}

/** The processes that run from an installation. */
async function processesOf({ cwd }: Program): Promise<string[]> {
  const all = await outputOf(["ps", "-A", "-ww", "-o", "args="], { cwd, env: process.env });
  return all.split("\n").filter((line) => line.includes(join(cwd, "node_modules")));
}

async function expectNoProcessOf(program: Program): Promise<void> {
  for (let tries = 0; tries < 100 && (await processesOf(program)).length > 0; tries++) await Bun.sleep(50);
  expect(await processesOf(program)).toEqual([]);
}

function testLibrary(installed: () => Program): void {
  const node = join(tools, "node");

  test.each([
    ["Bun", [process.execPath, "consumer.ts"], CONSUMER_SETTINGS],
    ["Node", [node, "consumer.js"], NODE_SETTINGS],
  ])("is a library under %s, whose types suit a strict consumer", async (_, command, compilerOptions) => {
    const { cwd } = installed();
    cpSync(join(import.meta.dir, "support/consumer.ts.txt"), join(cwd, "consumer.ts"));
    await Bun.write(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.ts"] }));
    await outputOf([join(ROOT, "node_modules/.bin/tsc"), "-p", "."], installed());
    using site = await serveSite({
      "/index.xml": sitemapIndex(["/a.xml", "/gone.xml"]),
      "/a.xml": urlset(series("/page/", 50_000)),
      "/stalled.xml": () => {},
      "/page": htmlPage("<p>Tea</p>"),
    });
    expect(JSON.parse(await outputOf([...command, site.origin], installed()))).toEqual({
      count: 50_000,
      first: `${site.origin}/page/0`,
      missed: [404],
      content: "Tea",
      refusal: "INVALID_INPUT",
      texts: ["Tea"],
      cancelled: "TimeoutError",
    });
    await expectNoProcessOf(installed());
  });

  test("leaves no process when a Node program is killed in a call", async () => {
    const asked = Promise.withResolvers<void>();
    using site = await serveSite({ "*": () => asked.resolve() });
    const program = `import { listUrls } from "sitemap-scout";
      await listUrls("${site.origin}/sitemap.xml", { allowPrivate: true, timeoutMs: 600000 });`;
    const { cwd, env } = installed();
    const child = Bun.spawn([node, "--input-type=module", "--eval", program], { cwd, env });
    await asked.promise;
    expect(await processesOf(installed())).toHaveLength(1);
    child.kill("SIGKILL");
    await expectNoProcessOf(installed());
  });
}

beforeAll(async () => {
  linkTools();
  await snapshot();
  const packed = await outputOf([join(tools, "npm"), "pack", "--silent"], { cwd: repository, env: npmEnv });
  sources.tarball = join(repository, packed.trim());
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/**
 * A package with a `build` script is prepared in a temporary clone. Without `--install-links`, a global install from
 * git is left as a link to that clone, which npm then deletes.
 */
const WAYS: [source: keyof typeof sources, ...flags: string[]][] = [
  ["tarball"],
  ["tarball", "--global"],
  ["tarball", "--global", "--ignore-scripts"],
  ["git", "--ignore-scripts"],
  ["git", "--global", "--install-links"],
];

test("the package runs on the Bun that it is built and tested with", () => {
  expect(new Set(Object.values(optionalDependencies))).toEqual(new Set([Bun.version]));
});

for (const [source, ...flags] of WAYS) {
  describe(["npm install", ...flags, source].join(" "), () => {
    let program: Program;
    beforeAll(async () => {
      program = await install(sources[source], flags);
    });
    afterAll(() => program && rmSync(program.cwd, { recursive: true }));
    testProgram(() => program);
    if (!flags.includes("--global")) testLibrary(() => program);
  });
}
