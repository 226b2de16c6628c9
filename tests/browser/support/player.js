// Chromium, and a player in it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { eventually, PASSWORD, PATIENCE_MS } from "./game.js";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

export function launch() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = candidates.find(existsSync);
  assert.ok(executablePath, "There is no `chromium` on PATH.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Player {
  /** Console errors, uncaught exceptions, breaches of the policy, and requests to other sites. */
  faults = [];

  static async open(browser, url, options) {
    const context = await browser.newContext({ ...DESKTOP, reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const player = new Player();
    context.on("console", (message) => message.type() === "error" && player.faults.push(message.text()));
    context.on("weberror", (error) => player.faults.push(error.error().stack));
    context.on("dialog", (dialog) => {
      player.faults.push(`a dialog: ${dialog.type()}`);
      return dialog.dismiss();
    });
    context.on("request", (request) => request.url().startsWith(url) || player.faults.push(`fetched ${request.url()}`));
    await context.addInitScript(() => addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective)));
    player.page = await context.newPage();
    await options?.prepare?.(player.page);
    await player.page.goto(url);
    return player;
  }

  button = (name) => this.page.getByRole("button", { name, exact: true });
  tab = (name) => this.page.getByRole("tab", { name, exact: true });
  field = (name) => this.page.getByLabel(name, { exact: true });
  find = (selector) => this.page.locator(selector);
  texts = (selector) => this.find(selector).allTextContents();

  /** Waits until the text of what a selector finds is a given list, or matches a pattern. */
  shows(selector, wanted) {
    return eventually(async () => {
      const texts = await this.texts(selector);
      if (Array.isArray(wanted)) assert.deepEqual(texts, wanted);
      else assert.match(texts.join("\n"), wanted);
    });
  }

  sees = (pattern) => this.shows("#transcript p", pattern);

  async create(name) {
    await this.field("I am new").check();
    await this.field("Password again").fill(PASSWORD);
    await this.signIn(name);
    await this.find("#open-preferences:enabled").waitFor();
    return this;
  }

  async signIn(name, password = PASSWORD) {
    await this.find("#gate-name").fill(name);
    await this.find("#gate-password").fill(password);
    await this.find("#gate-submit").click();
  }

  async type(line) {
    await this.find("#command").fill(line);
    await this.find("#command").press("Enter");
  }

  async roll(spec) {
    await this.find("#equation").fill(spec);
    await this.button("Roll").click();
  }
}
