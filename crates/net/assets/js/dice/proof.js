// A card's receipt and link, and the tray's Cut button.

import { dataIn } from "../connection/link.js";
import { run, submit } from "../connection/outbox.js";
import { isMe, isOnline } from "../connection/session.js";
import { button, html, makeButton } from "../dom.js";
import { advise, clearFault, showFaultIn } from "./fault.js";
import { isHiding } from "./hide.js";
import { tap } from "./tap.js";

/** @import { Roll } from "../protocol.js" */

/**
 * @param {string} name
 * @param {string} text
 */
function drawCopy(name, text) {
  // The clipboard is only there for pages that come by HTTPS.
  if (!navigator.clipboard) return "";
  const copy = async () => {
    drawn.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Select it to copy");
  };
  const drawn = makeButton({}, copy, `Copy ${name}`);
  return drawn;
}

/**
 * @param {Roll} roll
 * @param {"receipt" | "link"} wanted
 * @returns {Promise<(Node | string)[]>}
 */
async function fetchProof(roll, wanted) {
  clearFault();
  const request = { text: `#proof:${roll.id}`, hide: false, quiet: true };
  const replies = await submit({ lines: [`roll ${request.text}`], frames: [{ package: "Dice.Roll", data: request }] });
  if (!replies || showFaultIn(replies)) return [];
  const proof = dataIn(replies, "Dice.Proof");
  const text = proof?.[wanted];
  if (wanted === "link") {
    if (!text) return [html("p", {}, "Only its roller can get a link to a roll from a private room.")];
    return [html("a", { href: text, target: "_blank", rel: "noreferrer" }, text), drawCopy(wanted, text)];
  }
  return [html("p", {}, proof?.about ?? ""), ...(text ? [html("pre", {}, text), drawCopy(wanted, text)] : [])];
}

/**
 * The buttons, and the place where each opens its answer. Null if the roll has neither to offer.
 * @param {Roll} roll
 */
export function drawProof(roll) {
  if (roll.hidden && (roll.blind || !isMe(roll.roller))) return null;
  const shown = html("div", { class: "proof", role: "status" });
  /**
   * @param {"receipt" | "link"} wanted
   * @param {string} name
   */
  const offer = (wanted, name) => {
    const toggle = async () => {
      const opens = drawn.ariaExpanded !== "true";
      for (const each of buttons) each.ariaExpanded = String(opens && each === drawn);
      const content = opens ? await fetchProof(roll, wanted) : [];
      if (opens === (drawn.ariaExpanded === "true")) shown.replaceChildren(...content);
    };
    const drawn = makeButton({ "aria-expanded": "false" }, toggle, name);
    return drawn;
  };
  /** @type {HTMLButtonElement[]} */
  const buttons = [offer("receipt", "Receipt"), ...(roll.hidden ? [] : [offer("link", "Link")])];
  return html("div", { class: "offers" }, ...buttons, shown);
}

button("cut").addEventListener("click", async () => {
  clearFault();
  if (!isOnline()) return advise("Not connected, so nothing was cut.");
  const command = isHiding() ? "cut #hide" : "cut";
  const seal = await run(command);
  if (!seal || showFaultIn(seal)) return;
  // A cut counts only if its words are chosen after the seal is shown.
  const words = [...crypto.getRandomValues(new Uint32Array(3))].map((number) => number.toString(36));
  await tap(`${command} ${words.join(" ")}`);
});
