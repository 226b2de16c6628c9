// One roll as a card. Its figures and words are the server's, as in the transcript.

import { isMe } from "../connection/session.js";
import { html } from "../dom.js";
import { setWords } from "../text.js";
import { clock } from "../time.js";
import { drawDie } from "./die.js";
import { drawOnce } from "./once.js";
import { drawPick, drawReroll, drawSpend } from "./reroll.js";
import { drawProof } from "./proof.js";

/** @import { Pool, Roll } from "../protocol.js" */

/** @typedef {(roll: Roll) => HTMLElement | null} Part one that a roll does not have is null */

const LONG_FIGURE = 6;
const FIGURE_AND_REMARK = /^(-?[\d./]+)(?:,? (.*))?$/;
const ONE_LIST = /^\[[^[\]]*\]$/;

/** @param {Roll} roll */
export const isMine = (roll) => isMe(roll.roller);

/** @type {Part} */
const drawHeading = ({ roller, character, spec, target }) =>
  html(
    "h3",
    {},
    html("bdi", { class: "as-name" }, roller),
    ...(character ? [" (as ", html("bdi", {}, character), ") "] : [" "]),
    html("code", {}, spec),
    ...(target ? [" at ", html("bdi", {}, target)] : []),
  );

/** @type {Part} */
const drawLabel = ({ label }) => (label ? setWords(html("p", { class: "label" }), label) : null);

/** @type {Part} */
const drawExpansion = ({ expansion }) => (expansion ? html("p", { class: "expansion" }, "= ", html("code", {}, expansion)) : null);

/**
 * @param {Pool} pool
 * @param {Roll} roll
 */
function drawPool({ name, dice, omitted, sides, plus }, roll) {
  const pool = html("div", { class: "pool", role: "group", "aria-label": name, "data-pool": name });
  if (roll.pools.length > 1 && name !== "dice") pool.append(html("small", { "aria-hidden": "true" }, name));
  pool.append(...dice.map((die) => drawPick(drawDie(name, die, sides), die, roll)));
  if (omitted > 0) pool.append(html("small", {}, `and ${omitted.toLocaleString("en")} more`));
  if (plus) pool.append(html("span", {}, plus > 0 ? `+${plus}` : `${plus}`));
  return pool;
}

/** @type {Part} */
const drawPools = (roll) => html("div", { class: "pools" }, ...roll.pools.map((pool) => drawPool(pool, roll)));

/**
 * The signs and numbers between the dice. One plain list says no more than their pictures.
 * @type {Part}
 */
const drawWorking = ({ working, spec, system }) =>
  system || ONE_LIST.test(working) || !working || working === spec ? null : html("p", { class: "working" }, html("code", {}, working));

/**
 * Parts an outcome into the words that lead the card, its number, and what is said of that.
 * @param {Roll} roll
 */
function readOutcome({ outcome, verdict, cards }) {
  if (cards) return { lead: outcome };
  const at = verdict ? outcome.lastIndexOf(verdict) : -1;
  const rest = at < 0 ? outcome : outcome.slice(0, at).replace(/[,:]? *$/, "");
  const [, figure, remark] = FIGURE_AND_REMARK.exec(rest) ?? [];
  if (at >= 0) return { lead: outcome.slice(at), figure, remark: figure ? remark : rest };
  return { lead: figure ? verdict : outcome, figure, remark };
}

/** @type {Part} */
function drawVerdict(roll) {
  const { lead } = readOutcome(roll);
  return lead ? setWords(html("p", { class: `verdict is-${roll.tone ?? "plain"}` }), lead) : null;
}

/** @type {Part} */
function drawTotal(roll) {
  const { figure, remark } = readOutcome(roll);
  const drawn = html("p", { class: figure && figure.length > LONG_FIGURE ? "total is-long" : "total" });
  if (figure) drawn.append(html("span", { class: "unseen" }, "Total "), html("strong", {}, figure));
  if (remark) drawn.append(" ", html("small", { class: roll.check ? (roll.check.success ? "as-good" : "as-bad") : "" }, remark));
  return drawn;
}

/** @type {Part} */
const drawAudience = ({ audience, blind }) => html("span", { class: "audience" }, blind ? `blind roll, ${audience}` : audience);

/**
 * A blind roll is revealed by a game master who saw it, and any other hidden one by its roller.
 * @type {Part}
 */
const drawReveal = (roll) =>
  roll.hidden && (roll.blind ? roll.exact !== null : isMine(roll)) ? drawOnce("reveal", roll, "Show this roll to the room") : null;

/** @type {Part} */
const drawPush = (roll) => (roll.can_push && isMine(roll) ? drawOnce("push", roll, "Reroll the dice that the game allows") : null);

/** @type {Part} */
function drawLongForm({ hidden, number, at, long }) {
  const tag = html("span", { class: "number" }, `${hidden ? "Hidden" : "Roll"} ${number}`);
  const summary = html("summary", {}, tag, " ", clock(at), " ", html("span", { class: "more" }, "Long form"));
  return html("details", {}, summary, html("pre", {}, long.join("\n")));
}

/** Down the left of the card. */
const STORY = [drawHeading, drawLabel, drawExpansion, drawPools, drawWorking];
/** In a row under it: who saw the roll, and what can be done with it. */
const FOOT = [drawAudience, drawReroll, drawPush, drawSpend, drawReveal, drawProof];

/** @param {Roll} roll */
export function drawCard(roll) {
  const draw = (/** @type {Part[]} */ parts) => parts.map((each) => each(roll)).filter((drawn) => drawn !== null);
  return html(
    "li",
    { class: roll.hidden ? "result is-hidden" : "result" },
    ...draw([drawVerdict]),
    html("div", { class: "story" }, ...draw(STORY)),
    ...draw([drawTotal]),
    html("div", { class: "foot" }, ...draw(FOOT)),
    ...draw([drawLongForm]),
  );
}
