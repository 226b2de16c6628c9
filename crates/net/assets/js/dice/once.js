// Reveal and Push, which a roll takes once. Later rolls say when it has, so a reload knows too.

import { isMe } from "../connection/session.js";
import { firstClick, makeButton, part } from "../dom.js";
import { on } from "../events.js";
import { tap } from "./tap.js";

/** @import { Roll } from "../protocol.js" */

const LABELS = { reveal: ["Reveal", "Revealed"], push: ["Push", "Pushed"] };

const table = part("table");
/**
 * Such as `reveal h3` and `push 17`.
 * @type {Set<string>}
 */
const done = new Set();

/** @param {Element} button */
function show(button) {
  const deed = button.getAttribute("data-once") ?? "";
  button.textContent = LABELS[/** @type {keyof LABELS} */ (deed.split(" ")[0])][Number(done.has(deed))];
  button.ariaDisabled = done.has(deed) ? "true" : null;
}

/**
 * @param {keyof LABELS} action
 * @param {Roll} roll
 * @param {string} title
 */
export function drawOnce(action, { id }, title) {
  const act = async () => {
    drawn.ariaDisabled = "true";
    if (await tap(`roll #${action}:${id}`)) done.add(`${action} ${id}`);
    show(drawn);
  };
  const drawn = makeButton({ title, "data-once": `${action} ${id}` }, firstClick(() => drawn.ariaDisabled || act()));
  show(drawn);
  return drawn;
}

on("Dice.Roll", ({ roller, hidden, revealed, rerolled }) => {
  const [isMine, before] = [isMe(roller), done.size];
  if (revealed && isMine) done.add(`reveal h${revealed.number}`);
  if (revealed && isMe(revealed.by)) done.add(`reveal ${roller}/${revealed.number}`);
  if (rerolled?.push && isMine && !revealed) done.add(`push ${hidden ? "h" : ""}${rerolled.of}`);
  if (done.size > before) table.querySelectorAll("[data-once]").forEach(show);
});

on("forget", () => done.clear());
