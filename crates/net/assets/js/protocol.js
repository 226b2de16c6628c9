// The shapes of what the server sends and takes. This file holds only types.

/**
 * @typedef {{ style: string, text: string }} Span
 * @typedef {{ kind?: string, lines?: Span[][], at?: number, package?: string, data?: unknown,
 *   hide_input?: boolean }} Message
 * @typedef {{ line: string } | { package: string, data?: unknown } | { width: number }} Frame
 *
 * @typedef {{ value: string, marks: string[] }} Die
 * @typedef {{ name: string, dice: Die[], omitted: number }} Pool
 * @typedef {{ id: string, number: number, hidden: boolean, roller: string, at: number, spec: string,
 *   expansion: string | null, label: string | null, total: number, exact: string,
 *   check: { total: number, target: number, success: boolean } | null, pools: Pool[], long: string[] }} Roll
 * @typedef {{ message: string, text?: string, start?: number, end?: number }} Fault
 * @typedef {{ seeall: boolean, die: string, autoadd: boolean, newestfirst: boolean, historysize: number,
 *   keepfavs: boolean, loginroll: boolean }} Settings
 * @typedef {{ name: string, body: string }} Macro
 * @typedef {{ name: string, faces: string }} CustomDie
 * @typedef {{ settings: Settings, macros: Macro[], dice: CustomDie[], favourites: string[] }} Profile
 * @typedef {{ label: string, count: number, expected: number }} Bin
 * @typedef {{ spec: string, state: "running" | "paused" | "stopped", step: number, rolls: number,
 *   summary: string, bins: Bin[] }} Graph
 *
 * @typedef {{
 *   "Game.Info": { name: string, version: string, license: string },
 *   "Account.Welcome": { name: string, at: number },
 *   "Account.Token": { token: string, expires: number },
 *   "Account.Refused": { message: string },
 *   "Account.Goodbye": { message: string },
 *   "Room.Info": { num: number, name: string, desc: string, exits: Record<string, number>,
 *     private: boolean, masters: string[] },
 *   "Room.Players": { name: string }[],
 *   "Dice.Roll": Roll,
 *   "Dice.Error": Fault,
 *   "Dice.Profile": Profile,
 *   "Dice.History": { entries: string[], last: string | null },
 *   "Dice.Saved": { ok: boolean, message?: string },
 *   "Dice.Graph": Graph,
 * }} Packages
 */

export {};
