// A whyseq runner: executes each line {"events":[...]} on TodoMVC in Chromium, and answers with
// the same object plus its verdict. So its output is also a file of runs in JSON Lines.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { executeInPage } from "./todomvc.js";

const APPLICATION = new URL("node_modules/todomvc/examples/backbone/", import.meta.url);
const RUNS_PER_LOAD = 200; // The page leaks a little with every run.

/** Serves the application's files on loopback. */
async function serve() {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    readFile(new URL(`.${pathname}`, APPLICATION)).then(
      (content) => {
        if (pathname.endsWith(".css")) response.setHeader("Content-Type", "text/css");
        response.end(content);
      },
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}/index.html`;
}

function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const path = process.env.CHROMIUM ?? onPath.find((candidate) => existsSync(candidate));
  if (!path) throw new Error("install chromium, or set CHROMIUM to the browser's path");
  return path;
}

const address = await serve();
await using browser = await chromium.launch({
  executablePath: findChromium(),
  // Playwright turns background networking off; this leaves no other host to reach.
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
// The runs need no pixels, and a tiny window spares painting them.
const page = await browser.newPage({ viewport: { width: 16, height: 16 } });
let executed = 0;
for await (const line of createInterface({ input: process.stdin })) {
  if (executed++ % RUNS_PER_LOAD === 0) {
    await page.goto("about:blank");
    await page.goto(address);
  }
  const { id, events } = JSON.parse(line);
  console.log(JSON.stringify({ id, events, ...(await page.evaluate(executeInPage, events)) }));
}
