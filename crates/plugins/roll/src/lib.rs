//! Dicehall's `roll` plugin: the dice language, joined to players, rooms and a record of every roll.
//!
//! Register a [`RollPlugin`] with the world. Another plugin asks for dice with [`roll`],
//! and reads and changes a sheet with [`sheet`] and [`set_counter`].

mod api;
mod client;
mod commands;
mod error;
mod help;
mod offload;
mod personal;
mod profile;
mod proof;
mod record;
mod result;
mod styles;

use std::collections::HashMap;

use dicehall_odds::Budget;
use dicehall_roller::{Language, Rules, Settings};
use dicehall_world::{
    Command, Context, Line, Message, Outcome, PlayerId, Plugin, Recall, RoomId, Row, SessionId,
    Statement, Talk, Topic,
};

pub use crate::api::{
    Order, Seen, answer, draw, macros, remember, roll, set_counter, sheet, shuffled, with_totals,
};
use crate::client::{Watchers, send_asks};
use crate::commands::{asking, graph, history, save, transfer, tray};
use crate::error::report_error;
pub use crate::profile::ConfiguredSystems;
use crate::profile::Profiles;
pub use crate::profile::Referee;
pub use crate::proof::{Link, LinkedRoll, WebAddress};
use crate::proof::{Links, Seals};
use crate::record::{Asks, Record};
pub use crate::record::{Location, Logged};
pub use crate::result::Check;
pub use crate::result::Throw;
use crate::result::{Generator, Notes};

/// The `roll` and `sheet` commands, and the `Dice.*` packages.
pub struct RollPlugin {
    rules: Rules,
    budget: Budget,
    /// For sampled odds and graphs. Rolls come from seals.
    generator: Generator,
    links: Links,
    profiles: Profiles,
    record: Record,
    asks: Asks,
    notes: Notes,
    watchers: Watchers,
    imports: HashMap<SessionId, transfer::Paste>,
    graphs: HashMap<SessionId, graph::Graphs>,
}

impl RollPlugin {
    /// Fails if a game-wide macro or die is wrong, or the system has no randomness to give.
    pub fn with_systems(
        settings: Settings,
        language: Language,
        systems: ConfiguredSystems,
    ) -> Outcome<Self> {
        let limits = language.limits().with_max_dice(settings.max_dice);
        Ok(Self {
            rules: Rules { limits, settings },
            budget: Budget::new(settings.odds_steps, settings.odds_memory_mib),
            generator: Generator::new()?,
            links: Links::default(),
            profiles: Profiles::new(language.book(&systems.get())?, systems),
            record: Record::default(),
            asks: Asks::default(),
            notes: Notes::default(),
            watchers: Watchers::default(),
            imports: HashMap::new(),
            graphs: HashMap::new(),
        })
    }

    /// Hands `#at` to this plugin, which must be in the same game.
    #[must_use]
    pub fn with_referee<P: Referee>(mut self) -> Self {
        self.profiles.onlookers.appoint::<P>();
        self
    }

    /// Gives rolls links under this address, once it is set. [`Link`] has what their pages show.
    #[must_use]
    pub fn with_links(mut self, address: WebAddress) -> Self {
        self.links.address = address;
        self
    }
}

impl Plugin for RollPlugin {
    fn commands(&self) -> &'static [Command] {
        &*help::COMMANDS
    }

    fn run(&mut self, game: &mut Context, command: &str, args: &str) -> Outcome {
        let done = match command {
            "cut" => commands::cut::run(&self.record.seals, game, args),
            "sheet" => commands::sheet::run(self, game, args),
            _ => commands::run(self, game, args),
        };
        report_error(done, game)
    }

    fn only_reads(&self, command: &str, args: &str) -> bool {
        let packages = [
            "asks", "export", "graph", "odds", "preview", "profile", "systems",
        ];
        match command.strip_prefix("dice.") {
            Some(package) => packages.contains(&package),
            None if command == "sheet" => args
                .split(' ')
                .all(|it| it.is_empty() || it.starts_with("#as:")),
            None => command == "roll" && commands::only_reads(args),
        }
    }

    fn mentions(&self) -> &'static [dicehall_world::Mention] {
        personal::MENTIONS
    }

    fn stored(&self) -> &'static [dicehall_world::Stored] {
        personal::STORED
    }

    fn topics(&self) -> &'static [Topic] {
        &help::TOPICS
    }

    fn help(
        &mut self,
        game: &mut Context,
        subject: &str,
        otherwise: &mut Option<Outcome<Vec<Line>>>,
    ) -> Outcome {
        let found = otherwise
            .take()
            .map(|it| commands::systems::help(self, game, subject, it));
        report_error(found.unwrap_or(Ok(())), game)
    }

    fn tags(&self) -> &'static [&'static str] {
        &["roll", "hidden"]
    }

    fn line_starts(&self) -> &'static [&'static str] {
        &["cut", "note", "sent"]
    }

    fn latest_stamp(&self) -> Option<Statement> {
        // Each inner query is one step in an index.
        let sql = "SELECT max(at) FROM (
            SELECT (SELECT max(at) FROM rolls WHERE room = rooms.id AND private = 0) AS at FROM rooms
            UNION ALL SELECT (SELECT max(at) FROM rolls WHERE room = rooms.id AND private = 1) FROM rooms
            UNION ALL SELECT (SELECT max(at) FROM hidden_views WHERE viewer = players.id) FROM players)";
        Some(sql.into())
    }

    fn queries(&self) -> Vec<Statement> {
        let queries = Record::QUERIES
            .into_iter()
            .chain(Seals::QUERIES)
            .chain(Profiles::QUERIES);
        queries.chain([Asks::QUERY]).map(Statement::from).collect()
    }

    fn load(&mut self, results: &[Vec<Row>]) -> Outcome {
        const SHORT: &str = "The roll plugin got fewer results than it asked for.";
        let (record, rest) = results.split_first_chunk().ok_or(SHORT)?;
        let (seals, profiles) = rest.split_first_chunk().ok_or(SHORT)?;
        self.record = Record::load(record, self.record.seals.clone())?;
        self.record.seals.load(seals)?;
        self.asks = Asks::load(results.last().ok_or(SHORT)?)?;
        Ok(self.profiles.load(profiles.first_chunk().ok_or(SHORT)?)?)
    }

    fn request(
        &mut self,
        game: &mut Context,
        package: &str,
        body: &serde_json::Value,
    ) -> Option<Outcome> {
        let done = match package.to_ascii_lowercase().as_str() {
            "dice.profile" => {
                self.watchers.add(game, &self.profiles);
                Ok(())
            }
            "dice.sheets" => {
                self.profiles.watch_sheets(game);
                Ok(())
            }
            "dice.asks" => {
                send_asks(game, &self.asks, &[game.me().id]);
                Ok(())
            }
            "dice.names" => client::send_names(game, &self.profiles),
            "dice.roll" => tray::request(self, game, body),
            "dice.systems" => commands::systems::request_list(self, game),
            "dice.odds" => commands::systems::request_odds(self, game, body),
            "dice.save" => save::request(self, game, body),
            "dice.export" => transfer::request_export(self, game),
            "dice.paste" => transfer::request_paste(self, game),
            "dice.preview" => transfer::request_preview(self, game, body),
            "dice.import" => transfer::request_import(self, game, body),
            "dice.graph" => graph::request(self, game, body),
            _ => return None,
        };
        Some(report_error(done, game))
    }

    fn intercept_talk(&mut self, game: &mut Context, talk: &Talk) -> Option<Outcome> {
        commands::inline::intercept(self, game, talk)
    }

    fn captured(&mut self, game: &mut Context, line: Option<&str>) -> Outcome {
        report_error(transfer::captured(self, game, line), game)
    }

    fn logged_in(&mut self, game: &mut Context) -> Outcome {
        asking::remind(game, &self.asks);
        report_error(history::logged_in(self, game), game)
    }

    fn arrived(&mut self, game: &mut Context, room: RoomId, players: &[PlayerId]) {
        self.watchers.send_room(game, &self.profiles, room, players);
        self.record.seals.tell_ended_cuts(game, players);
    }

    fn reloaded(&mut self, game: &mut Context) {
        self.record.seals.tell_after_failure(game);
    }

    fn waits_for(&self, game: &Context, room: RoomId) -> Option<&'static str> {
        let (me, mut open) = (game.me(), self.asks.open(room, game.now()));
        let is_asked = open.any(|ask| ask.waiting.contains(&me.id) && !me.ignores(ask.asker));
        is_asked.then_some("you are asked for a roll")
    }

    fn room_recycled(&mut self, game: &mut Context, room: RoomId) {
        self.record.seals.room_recycled(game, room);
        commands::rooms::hand_back_rules(self, game, room);
        self.profiles.room_recycled(game, room);
        proof::face_down::shuffled(game, room);
    }

    fn linked(&mut self, game: &mut Context, from: dicehall_world::PlayerId) {
        let _told = report_error(commands::linking::copy_from(self, game, from), game);
    }

    fn forget(&mut self, game: &mut Context) {
        self.asks.forget(game, game.me().id);
        commands::linking::forget(self, game);
    }

    fn session_closed(&mut self, session: SessionId) {
        self.notes.forget(session);
        self.watchers.remove(session);
        self.profiles.onlookers.remove(session);
        self.imports.remove(&session);
        self.graphs.remove(&session);
    }

    fn recall(&self, recall: &Recall) -> Vec<Statement> {
        record::recall(recall)
    }

    fn lately_shown(
        &self,
        game: &Context,
        speaker: dicehall_world::PlayerId,
        limit: u32,
    ) -> Vec<Statement> {
        personal::lately_shown(game, speaker, limit)
    }

    fn recalled(&self, game: &Context, row: &Row) -> Option<Message> {
        Some(record::recalled(game, row))
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        vec![("Public rolls", self.record.last_public.to_string())]
    }
}
