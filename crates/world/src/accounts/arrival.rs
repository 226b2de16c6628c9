//! A connection joining the game and leaving it.

use std::sync::atomic::Ordering;

use serde_json::json;

use crate::accounts::tokens::end_token;
use crate::engine::session::Mode;
use crate::time::ONGOING;
use crate::{
    Context, Control, Line, Message, Outcome, Player, PlayerId, Screen, SessionId, Statement,
    Style, Time, World, values,
};

pub(crate) enum Arrival {
    New,
    Returning {
        last_seen: Time,
    },
    /// Back after a dropped connection, having seen all up to `since`.
    Resuming {
        token: Vec<u8>,
        since: Time,
        /// When the dropped connection was welcomed.
        replaces: Option<Time>,
    },
}

impl World {
    pub(crate) fn enter(
        &mut self,
        session: SessionId,
        player: PlayerId,
        arrival: Arrival,
    ) -> Outcome {
        let mut others = self.presence.sessions_of(player).to_vec();
        let Some(open) = self.sessions.get_mut(&session) else {
            return Ok(());
        };
        open.mode = Mode::Playing {
            player,
            captured_by: None,
        };
        open.opened = self.now;
        if let Arrival::Resuming { token, .. } = &arrival {
            open.token = Some(token.clone());
        }
        if let Arrival::Returning { last_seen } = arrival {
            open.away_since = Some(last_seen).filter(|seen| *seen != ONGOING);
        }
        let address = open.address;
        let game = Context::new(self, session)?;
        let (name, room) = (game.me().name.clone(), game.here().id);
        let zone = game.zone().clone();
        tracing::info!(name, %address, "logged in");

        self.presence.join(player, session, room);
        self.note_players_changed(room);
        self.refresh_screen(session);
        let at = self.stamp();
        if let Some(open) = self.sessions.get_mut(&session) {
            open.welcomed = Some(at);
        }
        let former = self.state.former_names.get(&player).into_iter().flatten();
        let former = Vec::from_iter(former.map(|(_, name)| name));
        let body =
            json!({ "name": name, "former_names": former, "at": at, "timezone": zone.name() });
        self.send_data(vec![session], "Account.Welcome", |_| body);
        if others.is_empty() {
            self.note_last_seen(player, ONGOING);
            self.talkers
                .entry(player)
                .and_modify(|talker| talker.away = None);
            self.tell_of_movement(room, &[player], "has connected.");
        }
        if let Some(index) = others
            .iter()
            .position(|other| self.is_replaced(*other, &arrival))
        {
            self.close_soon(others.remove(index), None);
        }
        // A dead connection can linger for minutes, so the oldest gives way and the newest never waits.
        if others.len() >= self.settings.connections_per_player.get() {
            self.make_way(others[0]);
        }
        let last_active = others
            .iter()
            .filter_map(|other| self.sessions.get(other))
            .map(|other| other.last_input)
            .max();
        let mut game = Context::new(self, session)?;
        let replayed_since = match arrival {
            Arrival::Resuming { since, .. } => since,
            _ => ONGOING,
        };
        game.welcome(arrival, last_active)?;
        game.deliver_waiting(replayed_since);
        Ok(())
    }

    /// Whether this is the connection that a returning client has lost.
    fn is_replaced(&self, session: SessionId, arrival: &Arrival) -> bool {
        let Arrival::Resuming {
            token, replaces, ..
        } = arrival
        else {
            return false;
        };
        let welcomed = self.sessions.get(&session).map(|open| open.welcomed);
        welcomed == Some(*replaces) && self.token_of(session) == Some(token)
    }

    /// Closes a connection but spares its token, which a newer one may be using.
    fn make_way(&mut self, session: SessionId) {
        let farewell = "You have connected too many times, so this, the oldest, is closed.";
        let body = json!({ "message": farewell, "resumable": true });
        let mut message = Message::from(farewell);
        message.data = Message::data("Account.Goodbye", body).data;
        self.show(session, message);
        self.close_soon(session, None);
    }

    fn note_last_seen(&mut self, player: PlayerId, at: Time) {
        self.round.bookkeeping.push(Statement::new(
            "UPDATE players SET last_seen = ? WHERE id = ?",
            values![at, player],
        ));
    }

    pub(crate) fn announce_screen(&mut self, session: SessionId, screen: Screen) {
        let Some(open) = self.sessions.get_mut(&session) else {
            return;
        };
        let began_taking_data = screen.data && !open.announced.data;
        open.announced = screen;
        self.refresh_screen(session);
        if began_taking_data {
            let catch_up = move |world: &mut Self| {
                world.send_game_info(session);
                if let Ok(room) = Context::new(world, session).map(|game| game.here().id) {
                    world.send_room_info(room, vec![session]);
                    world.note_players_changed(room);
                }
                Ok(())
            };
            self.first_steps.push_back((session, Box::new(catch_up)));
        }
    }

    pub(crate) fn refresh_screen(&mut self, session: SessionId) {
        let Some(open) = self.sessions.get_mut(&session) else {
            return;
        };
        let player = open.player().and_then(|id| self.state.players.get(&id));
        let screen = player.map_or(open.announced, |player| player.screen.over(open.announced));
        if std::mem::replace(&mut open.screen, screen) != screen {
            self.control(session, Control::Screen(screen));
        }
    }

    /// Runs nothing more for the session, and closes it at the start of the next round.
    /// With a farewell, its token ends too.
    pub(crate) fn close_soon(&mut self, session: SessionId, farewell: Option<String>) {
        self.hold(session);
        let close = move |world: &mut Self| {
            world.close(session, farewell);
            Ok(())
        };
        self.first_steps.push_back((session, Box::new(close)));
    }

    fn close(&mut self, session: SessionId, farewell: Option<String>) {
        let Some(open) = self.sessions.remove(&session) else {
            return;
        };
        open.ended.store(true, Ordering::Relaxed);
        if matches!(open.mode, Mode::AskingPassword { .. }) {
            self.control(session, Control::HideInput(false));
        }
        if let Some(farewell) = farewell {
            let mut message = Message::from(farewell.as_str());
            message.data = Message::data("Account.Goodbye", json!({ "message": farewell })).data;
            self.show(session, message);
            let end = open.token.clone().map(end_token);
            self.round.bookkeeping.extend(end);
        }
        self.control(session, Control::Close);
        let Some(id) = open.player() else { return };
        if let Some(room) = self.presence.leave(id, session) {
            self.note_players_changed(room);
        }
        for plugin in &self.plugins {
            plugin.borrow_mut().session_closed(session);
        }
        if self.presence.sessions_of(id).is_empty()
            && let Some(player) = self.state.players.get(&id).filter(|it| !it.erased)
        {
            tracing::info!(name = player.name, "logged out");
            let (room, at) = (player.room, self.stamp());
            self.note_last_seen(id, at);
            self.tell_of_movement(room, &[id], "has disconnected.");
        }
    }

    /// Tells everyone, and closes every connection. Tokens stay good, so browsers come back by themselves.
    pub fn close_all(&mut self, notice: &str) {
        let sessions = std::mem::take(&mut self.sessions);
        let notice = Line::new().styled(Style::Strong, notice.to_owned());
        // A host's players are not sent this: most of them typed long ago.
        let connections = sessions.keys().filter(|id| !self.hosts.has_session(**id));
        self.send(connections.copied().collect(), notice.into());
        for (session, open) in sessions {
            open.ended.store(true, Ordering::Relaxed);
            self.control(session, Control::Close);
        }
        let at = self.stamp();
        self.round.bookkeeping.push(Player::all_left(at));
    }
}

impl Context<'_> {
    /// Tells a player's clients of a new name or time zone.
    pub(crate) fn send_account(&mut self, id: PlayerId) {
        if let Some(player) = self.player(id) {
            let body = json!({ "name": player.name, "timezone": player.zone.name() });
            let to = self.world.presence.sessions_of(id).to_vec();
            self.world.send_data(to, "Account.Changed", |_| body);
        }
    }

    /// `last_active` is when another connection of this player last sent anything.
    fn welcome(&mut self, arrival: Arrival, last_active: Option<Time>) -> Outcome {
        let (session, name, room) = (self.session(), self.me().name.clone(), self.here().id);
        match arrival {
            Arrival::Resuming { since, .. } => {
                self.world.send_room_info(room, vec![session]);
                self.pass_on_arrival(room, &[self.me().id]);
                self.replay_since(since);
                return Ok(());
            }
            Arrival::New => {
                self.reply(format!("Welcome, {name}. Type \"help\" for the commands."));
                self.world.show_room(self.me().id, vec![session]);
            }
            Arrival::Returning { last_seen } => {
                self.reply(format!("Welcome back, {name}."));
                self.world.show_room(self.me().id, vec![session]);
                self.tell_what_was_missed(last_active.unwrap_or(last_seen), last_active.is_some());
            }
        }
        self.pass_on_arrival(room, &[self.me().id]);
        for index in 0..self.world.plugins.len() {
            let greet = move |world: &mut World| {
                Context::new(world, session)?
                    .in_plugin(index, |plugin, game| plugin.logged_in(game))
            };
            self.world.steps.push_back((session, Box::new(greet)));
        }
        Ok(())
    }
}
