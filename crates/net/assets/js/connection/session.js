// Signing in, staying signed in, and signing out.

import { emit, on } from "../events.js";
import { PREFIX } from "../storage.js";
import { noteLinks } from "../text.js";
import { Link, textOf } from "./link.js";
import { Replay } from "./replay.js";
import { dropPass, giveUp, idOf, keepPass, noteRevoked, revocations, tabsPass } from "./tokens.js";

/** @import { State } from "../events.js" */
/** @import { Frame, Message, Packages } from "../protocol.js" */
/** @import { Pass } from "./tokens.js" */

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 15_000;
const QUIT_MS = 1500;
const RELOAD_REPLAYS_MICROS = 12 * 3600 * 1e6;
const UNREACHABLE = "The game cannot be reached. Try again in a moment.";

/** Carries the name of a player who signs out to this browser's other tabs. */
const signOuts = new BroadcastChannel(`${PREFIX}sign-out`);
/** @type {State} */
let state = "out";
/** @type {Link | null} */
let link = null;
/** @type {Pass | null} */
let pass = null;
let name = "";
/** @type {string[]} */
let formerNames = [];
let replay = new Replay(0);
/**
 * Names the last connection, which the game may not know to be dead.
 * @type {number | undefined}
 */
let welcomedAt;
/**
 * What the page has asked for and not yet got.
 * @type {{ to: "sign in", stay: boolean } | { to: "sign out", ended: () => void } | null}
 */
let asked = null;
/** The game's last complaint before it let us in, which says why it then hung up. */
let complaint = "";
let retryMs = FIRST_RETRY_MS;
let retryTimer = 0;

/** @param {State} next */
function enter(next, reason = "") {
  state = next;
  emit("state", { state, name, reason });
}

/** Back to the sign-in form, with nothing of the player left on the page. */
function leave(reason = "", isChosen = false) {
  dropPass(pass);
  emit("forget", { name, isChosen });
  [pass, asked, name, formerNames, welcomedAt, replay] = [null, null, "", [], undefined, new Replay(0)];
  enter("out", reason);
}

function hangUp() {
  clearTimeout(retryTimer);
  link?.close();
  link = null;
}

function dial() {
  hangUp();
  complaint = "";
  link = new Link(receive, lose, (isStalled) => emit("stalled", isStalled));
  for (const token of revocations()) link.send({ package: "Account.Revoke", data: { token } });
  return link;
}

/** @param {() => void} action */
function retry(action) {
  // The spread keeps a whole game from coming back in the same instant.
  retryTimer = setTimeout(action, retryMs * (0.5 + Math.random()));
  retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
}

function lose() {
  link = null;
  if (asked?.to === "sign out") return;
  if (pass) {
    enter("away", complaint);
    return retry(resume);
  }
  if (state !== "out") leave("The connection was lost. Sign in again.");
  else if (asked) leave(complaint || UNREACHABLE);
  if (revocations().length > 0) retry(dial);
}

/** @param {Message} message */
function receive(message) {
  if (replay.isRepeat(message)) return;
  noteLinks(message.links ?? []);
  if (message.kind === "error" && !link?.signedIn) complaint = textOf(message);
  if (message.package) {
    emit(/** @type {keyof Packages} */ (message.package), /** @type {never} */ (message.data));
  }
  if (link?.signedIn) emit("message", message);
}

on("Account.Welcome", async (welcome) => {
  if (!link) return;
  if (!pass) replay = new Replay(welcome.at);
  [name, formerNames, welcomedAt, complaint] = [welcome.name, welcome.former_names, welcome.at, ""];
  link.signedIn = true;
  replay.begin();
  const caughtUp = link.ask([{ package: "Dice.Profile" }]);
  enter("in");
  if (!(await caughtUp)) return;
  replay.end();
  retryMs = FIRST_RETRY_MS;
});

on("Account.Token", ({ token, id, expires }) => {
  if (asked?.to !== "sign in") return;
  pass = { name, token, id, began: replay.since };
  keepPass(pass, asked.stay, expires);
  asked = null;
});

on("Account.Changed", (account) => {
  if (account.name !== name) formerNames.push(name);
  name = account.name;
  emit("renamed", name);
});

on("Account.Revoked", ({ token }) => noteRevoked(token));

on("Account.Refused", ({ message }) => leave(message));

on("Account.Goodbye", ({ message, resumable }) => {
  hangUp();
  if (asked?.to === "sign out") return resumable || asked.ended();
  if (resumable && pass) enter("closed", message);
  // An idle connection behind the sign-in form is closed too, which is no news.
  else if (asked || state !== "out") leave(message);
});

/** Comes back with the stored token, or shows the sign-in form. */
export function start() {
  pass = tabsPass();
  if (pass) {
    name = pass.name;
    replay = new Replay(Math.max(pass.began, Date.now() * 1000 - RELOAD_REPLAYS_MICROS));
    resume();
  } else {
    dial();
    enter("out");
  }
}

export function resume() {
  if (!pass) return;
  dial().send({ package: "Account.Resume", data: { token: pass.token, since: replay.since, replaces: welcomedAt } });
  if (state !== "away") enter("away");
}

/**
 * @param {"Account.Connect" | "Account.Create"} request
 * @param {{ name: string, password: string }} data
 * @param {boolean} stay whether the token outlives this tab
 */
export function signIn(request, data, stay) {
  (link ?? dial()).send({ package: request, data });
  asked = { to: "sign in", stay };
}

/** Ends the player's tokens in this browser: now, or as soon as the game can be reached. */
export async function signOut() {
  if (state === "out" || asked?.to === "sign out") return;
  signOuts.postMessage(name);
  const own = pass;
  giveUp(name, own);
  pass = null;
  if (isOnline()) {
    const isEnded = await new Promise((resolve) => {
      asked = { to: "sign out", ended: () => resolve(true) };
      send({ line: "QUIT" });
      setTimeout(resolve, QUIT_MS, false);
    });
    if (isEnded && own) noteRevoked(idOf(own));
  }
  hangUp();
  leave("", true);
  retryMs = FIRST_RETRY_MS;
  if (revocations().length > 0) dial();
}

signOuts.addEventListener("message", ({ data }) => data === name && signOut());

export const isOnline = () => state === "in";

export const playerName = () => name;

/**
 * Rolls and talk keep the name that they were made under, which nobody else can take.
 * @param {string | null | undefined} who
 */
export const isMe = (who) => [name, ...formerNames].some((own) => own === who);

/**
 * As {@link Link.ask}. While offline it sends nothing, and gives null.
 * @param {Frame[]} frames
 */
export async function ask(frames) {
  return link && isOnline() ? link.ask(frames) : null;
}

/** @param {Frame} frame */
export function send(frame) {
  if (isOnline()) link?.send(frame);
}

// A page that Back brings out of the browser's memory has missed any sign-out, so it starts afresh.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  document.body.hidden = true;
  location.reload();
});

// A phone that wakes, or finds a network, should not sit out a timer.
function wake() {
  if (document.hidden) return;
  if (state === "away" && !link) resume();
  else void ask([]);
}
addEventListener("online", wake);
document.addEventListener("visibilitychange", wake);
