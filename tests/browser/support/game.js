// The real server, a raw telnet player, and a proxy that can fail.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const PASSWORD = "oak-and-brass-77";
export const PATIENCE_MS = 60_000;

/** Repeats `check` until it stops throwing, and gives its result. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(25);
    }
  }
}

function matchIn(text, pattern) {
  const found = pattern.exec(text);
  if (!found) throw new Error(`${pattern} is not in:\n${text}`);
  return found;
}

export async function startGame(onEnd) {
  const folder = mkdtempSync(path.join(tmpdir(), "dicehall-browser-"));
  const binary = path.resolve(ROOT, process.env.BINARY ?? "target/debug/dicehall");
  const places = ["--listen", "127.0.0.1:0", "--web", "127.0.0.1:0", "--database", path.join(folder, "game.db")];
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("DICEHALL_")));
  const server = spawn(binary, ["serve", ...places, "--config", "config/bench.toml"], { cwd: ROOT, env });
  await once(server, "spawn");
  const exited = once(server, "exit");
  onEnd(async () => {
    server.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  });
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (bytes) => (output += bytes));
  const printed = (pattern) => eventually(() => matchIn(output, pattern));
  const [, telnetPort] = await printed(/telnet 127\.0\.0\.1 (\d+)\s/);
  const [url, webPort] = await printed(/http:\/\/127\.0\.0\.1:(\d+)\//);
  return { url, webPort: Number(webPort), printed, telnet: (name) => joinByTelnet(Number(telnetPort), name, onEnd) };
}

async function joinByTelnet(port, name, onEnd) {
  const socket = net.connect(port, "127.0.0.1").setEncoding("utf8");
  onEnd(() => socket.destroy());
  let read = 0;
  const player = {
    all: "",
    send: (line) => socket.write(`${line}\r\n`),
    /** Waits for a pattern in what came after the last match. */
    async sees(pattern) {
      const found = await eventually(() => matchIn(player.all.slice(read), pattern));
      read += found.index + found[0].length;
      return found;
    },
    do(line, pattern) {
      player.send(line);
      return player.sees(pattern);
    },
  };
  socket.on("data", (text) => (player.all += text));
  socket.on("error", (error) => (player.all += `\n${error}`));
  await player.do(`create ${name} ${PASSWORD}`, new RegExp(`Welcome, ${name}`));
  return player;
}

/** Serves the game under /games/dice/, and under no other path. */
export async function startProxy(port, onEnd) {
  const sockets = new Set();
  const flow = { open: true, up: true, down: true };
  const unprefixed = (bytes) => bytes.replace(/^GET (\/games\/dice(?=\/))?/, (_, prefix) => (prefix ? "GET " : "GET /outside"));
  const server = net.createServer((client) => {
    if (!flow.open) return client.destroy();
    const game = net.connect(port, "127.0.0.1");
    client.on("data", (bytes) => flow.up && game.write(unprefixed(bytes.toString("latin1")), "latin1"));
    game.on("data", (bytes) => flow.down && client.write(bytes));
    for (const [one, other] of [[client, game], [game, client]]) {
      sockets.add(one);
      one.on("error", () => other.destroy());
      one.on("close", () => other.end());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    url: `http://127.0.0.1:${server.address().port}/games/dice/`,
    /** Loses what goes `up` to the game or `down` from it, and tells nobody. */
    swallow: (direction) => (flow[direction] = false),
    cut() {
      flow.open = false;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => Object.assign(flow, { open: true, up: true, down: true }),
  };
  onEnd(() => {
    proxy.cut();
    server.close();
  });
  return proxy;
}
