// The shapes of what the server sends and takes. This file holds only types.

/**
 * @typedef {{ style: string, text: string }} Span
 * @typedef {{ kind?: string, lines?: Span[][], at?: number, package?: string, data?: unknown,
 *   links?: string[][], hide_input?: boolean }} Message
 * @typedef {{ line: string } | { package: string, data?: unknown } | { width: number }} Frame
 *
 * @typedef {{ value: string, marks: string[], symbols?: string[], place?: number }} Die
 * @typedef {{ name: string, dice: Die[], omitted: number, sides?: number | null, plus?: number }} Pool
 * @typedef {{ id: string, number: number, hidden: boolean, roller: string, character?: string, target?: string, at: number, spec: string,
 *   expansion: string | null, label: string | null, total: number, exact: string | null,
 *   check: { total: number, target: number, success: boolean } | null, pools: Pool[], long: string[],
 *   working: string, outcome: string, blind?: boolean, cards?: string[], audience: string, error?: string,
 *   revealed: { number: number, by?: string | null } | null, rerolled?: { of: number | null, push: boolean },
 *   verdict?: string | null, tone?: "good" | "mixed" | "bad" | null, system?: string | null, can_push?: boolean,
 *   room_number?: number, spend?: string, most_rerolled?: number }} Roll
 * @typedef {{ name: string } & ({ kind: "counter", now: number, most: number } | { kind: "number", text: string } |
 *   { kind: "spec", text: string } | { kind: "text", text: string })} SheetValue
 * @typedef {{ name: string, player: string | null, score: string, acting: boolean, hidden: boolean,
 *   health: "unhurt" | "hurt" | "bloodied" | "down" | null, values: SheetValue[], notes: string[] }} Fighter
 * @typedef {{ round: number, runs: boolean, fighters: Fighter[] }} Fight
 * @typedef {{ message: string, text?: string, start?: number, end?: number }} Fault
 * @typedef {{ seeall: boolean, die: string, autoadd: boolean, newestfirst: boolean, historysize: number,
 *   keepfavs: boolean, loginroll: boolean }} Settings
 * @typedef {{ name: string, body: string, pulls?: number }} Macro
 * @typedef {{ name: string, faces: string }} CustomDie
 * @typedef {{ roll: string, rows: string, shared?: boolean }} Content
 * @typedef {{ name: string, content: Content }} Table
 * @typedef {{ settings: Settings, macros: Macro[], room_macros?: Macro[], dice: CustomDie[], tables: Table[], favourites: string[] }} Profile
 * @typedef {string | number | boolean | Content} Value
 * @typedef {"macro" | "die" | "table" | "favourite" | "setting"} Kind
 * @typedef {{ kind: Kind, name: string, rename?: string, was: Value | null, now: Value | null }} Change
 * @typedef {{ change: number, message: string, stored: Value | null }} Conflict
 * @typedef {{ ok: boolean, message?: string, change?: number, conflicts?: Conflict[],
 *   breaks?: { kind: Kind, name: string }[] }} Saved
 * @typedef {{ number: number, title: string, room: string, started: number, ended: number | null,
 *   players: string[], unread: number, playing: boolean, link: string | null }} Scene
 * @typedef {{ note?: string, position?: number, at?: number, kind?: string, lines?: Span[][] }} SceneEntry
 * @typedef {{ name: string, open: boolean, on: boolean, unread: number }} Channel
 * @typedef {{ channel: string, talker: string, text: string, at: number }} ChannelLine
 * @typedef {{ name: string, unread: number, may_post: boolean }} Board
 * @typedef {{ number: number, from: string, to?: string[], at: number, read: boolean, subject: string, text: string,
 *   may_delete?: boolean }} Note
 * @typedef {{ text: string, table: string | null, sheet: string | null, sheets: string, leaves_settings: boolean, game_wide: boolean }} Paste
 * @typedef {{ kind: Kind | "value", name: string, now: string, was: string | null }} Difference
 * @typedef {{ id: string, asker: string, entry: string, waiting: string[], yours: boolean }} Ask
 * @typedef {{ name: string, about: string, kind: "number" | "switch" | "spec", required: boolean,
 *   default: number | string | null }} Argument
 * @typedef {{ name: string, title: string, usage: string, rules: string, arguments: Argument[] }} System
 * @typedef {{ name: string, p: number, fraction: string | null }} Chance
 * @typedef {{ spec: string, error?: string, method?: string, verdicts?: Chance[], tags?: Chance[],
 *   tallies?: Record<string, { mean: number }> }} Odds
 * @typedef {{ label: string, count: number, expected: number }} Bin
 * @typedef {{ spec: string, state: "running" | "paused" | "stopped", step: number, rolls: number,
 *   summary: string, method: "exact" | "truncated" | "sampled", bins: Bin[] }} Graph
 *
 * @typedef {{
 *   "Game.Info": { name: string, version: string, license: string },
 *   "Game.Moved": null,
 *   "Game.Had": number,
 *   "Game.Paste": { open: boolean },
 *   "Account.Welcome": { name: string, former_names: string[], at: number, timezone: string },
 *   "Account.Changed": { name: string, timezone: string },
 *   "Account.Token": { token: string, id: string, expires: number },
 *   "Account.Revoked": { token: string },
 *   "Account.Refused": { message: string },
 *   "Account.Goodbye": { message: string, resumable?: boolean },
 *   "Room.Info": { num: number, name: string, desc: string, exits: Record<string, number>,
 *     private: boolean, masters: string[] },
 *   "Room.Players": { name: string }[],
 *   "Dice.Roll": Roll,
 *   "Dice.Error": Fault,
 *   "Dice.Profile": Profile,
 *   "Dice.History": { entries: string[], last: string | null },
 *   "Dice.Saved": Saved,
 *   "Dice.Import": { open: boolean },
 *   "Dice.Paste": Paste,
 *   "Dice.Preview": { report: string, differences: Difference[] },
 *   "Dice.Export": { text: string },
 *   "Dice.Sheets": { active: string, characters: string[], sheets: { character: string, values: SheetValue[] }[] },
 *   "Fight.State": { fight: Fight | null },
 *   "Fight.Clocks": { name: string, now: number, most: number | null }[],
 *   "Dice.Asks": Ask[],
 *   "Dice.Proof": { about: string, receipt: string | null, link: string | null },
 *   "Dice.Systems": System[],
 *   "Dice.Odds": Odds,
 *   "Dice.Graph": Graph,
 *   "Scene.Info": { scene: { number: number, title: string, ooc: boolean } | null },
 *   "Scene.List": { page: number, more: boolean, scenes: Scene[] },
 *   "Scene.Page": { scene: Scene, from: number, end: number, next: number | null, entries: SceneEntry[] },
 *   "Scene.Unread": { number: number, unread: number, waiting: string[] }[],
 *   "Scene.Posted": { number: number, title: string, author: string },
 *   "Channel.List": Channel[],
 *   "Channel.Lines": { name: string, lines: ChannelLine[], more: boolean },
 *   "Channel.Changed": null,
 *   "Comm.Channel.Text": ChannelLine,
 *   "Mail.List": { page: number, more: boolean, unread: number, letters: Note[] },
 *   "Mail.Letter": Note,
 *   "Mail.New": { from: string, subject: string },
 *   "Mail.Changed": null,
 *   "Board.List": Board[],
 *   "Board.Posts": { board: string, page: number, more: boolean, posts: Note[] },
 *   "Board.Post": Note,
 *   "Board.New": { board: string, number: number, from: string, subject: string },
 *   "Board.Changed": null,
 *   "Account.Export": { text: string, more: boolean },
 *   "Scene.File": { number: number, name: string, from: number, next: number | null, text: string },
 * }} Packages
 */

export {};
