// Changing a roll from its card: choosing dice to roll again, and spending points on it.

import { isMe } from "../connection/session.js";
import { firstClick, html, makeButton, part } from "../dom.js";
import { on } from "../events.js";
import { advise } from "./fault.js";
import { tap } from "./tap.js";

/** @import { Die, Roll } from "../protocol.js" */

const REMEMBERED = 200;

const table = part("table");
/**
 * The ids of rolls that a later card has taken over from.
 * @type {Set<string>}
 */
const changed = new Set();
let room = 0;

/**
 * A public roll can be changed only in its own room.
 * @param {Element} control
 */
function refreshOffer(control) {
  const [id, where] = (control.getAttribute("data-changes") ?? "").split(" ");
  const isOpen = !changed.has(id) && (!where || Number(where) === room);
  control.ariaDisabled = isOpen ? null : "true";
  if (!isOpen && control.ariaPressed === "true") unpick(control);
}

/**
 * Marks a control that changes a roll, so that it is withdrawn when the roll no longer can be.
 * @template {Element} T
 * @param {T} control
 * @param {Roll} roll
 */
function offer(control, { id, room_number }) {
  control.setAttribute("data-changes", `${id} ${room_number ?? ""}`);
  refreshOffer(control);
  return control;
}

const refreshOffers = () => table.querySelectorAll("[data-changes]").forEach(refreshOffer);

/** @param {Element | null} within any part of a card */
const chosenOn = (within) => [...(within?.closest(".result")?.querySelectorAll(".pick[aria-pressed=true]") ?? [])];

/** @param {Element} within any part of a card */
function showChoice(within) {
  const count = chosenOn(within).length;
  const reroll = within.closest(".result")?.querySelector(".reroll");
  if (!(reroll instanceof HTMLElement)) return;
  reroll.hidden = count === 0;
  reroll.textContent = `Reroll ${count} ${count === 1 ? "die" : "dice"}`;
  reroll.scrollIntoView({ block: "nearest" });
}

/** @param {Element} pick */
function unpick(pick) {
  pick.ariaPressed = "false";
  showChoice(pick);
}

/**
 * Makes a die one that a tap chooses, if the game would reroll it.
 * @param {HTMLElement} drawn
 * @param {Die} die
 * @param {Roll} roll
 */
export function drawPick(drawn, { place }, roll) {
  const { roller, revealed, blind, most_rerolled: most = Infinity } = roll;
  if (!place || !isMe(roller) || revealed || blind) return drawn;
  const choose = () => {
    if (pick.ariaDisabled) return;
    if (pick.ariaPressed === "true") return unpick(pick);
    if (chosenOn(pick).length >= most) return advise(`This game rerolls at most ${most}. Tap a chosen die to put it back.`);
    pick.ariaPressed = "true";
    showChoice(pick);
  };
  const pick = makeButton({ class: "pick", value: String(place), title: "Choose to reroll", "aria-pressed": "false" }, choose, drawn);
  return offer(pick, roll);
}

/** @param {Roll} roll */
export function drawReroll({ id }) {
  const reroll = async () => {
    const chosen = chosenOn(drawn);
    // This button is about to go.
    if (chosen[0] instanceof HTMLElement) chosen[0].focus();
    chosen.forEach(unpick);
    await tap(`roll #reroll:${id} ${chosen.map((pick) => pick.getAttribute("value")).join(",")}`);
  };
  const drawn = makeButton({ class: "reroll", hidden: "" }, firstClick(reroll), "Reroll");
  return drawn;
}

/** @param {Roll} roll */
export function drawSpend(roll) {
  const { id, roller, revealed, blind, spend } = roll;
  if (!spend || !isMe(roller) || revealed || blind) return null;
  const points = html("input", { type: "number", min: 1, required: "", placeholder: "pts", "aria-label": `Points of ${spend}` });
  const button = offer(html("button", {}, `Spend ${spend}`), roll);
  const form = html("form", { class: "spend" }, points, button);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    void tap(`roll #spend:${id} ${points.valueAsNumber}`);
    points.value = "";
  });
  return form;
}

on("Dice.Roll", ({ roller, hidden, revealed, rerolled }) => {
  if (!isMe(roller) || revealed || !rerolled) return;
  changed.add(`${hidden ? "h" : ""}${rerolled.of}`);
  if (changed.size > REMEMBERED) changed.delete(changed.keys().next().value ?? "");
  refreshOffers();
});

on("Room.Info", ({ num }) => {
  room = num;
  refreshOffers();
});

on("forget", () => changed.clear());
