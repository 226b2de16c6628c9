//! Rolling for a place. Every refusal here is blind to the dice, so none can hide a poor roll.

use dicehall_roll::{Table, Throw, publish, throw};
use dicehall_world::words::{listed, quoted};
use dicehall_world::{Context, Outcome, RoomId};

use crate::fight::{Fighter, Standing};
use crate::monsters::Monsters;
use crate::{InitiativePlugin, check_master, is_me, report};

impl InitiativePlugin {
    pub(crate) fn join(&mut self, game: &mut Context, spec: &str) -> Outcome {
        let (table, name) = (Table::here(game), game.me().name.clone());
        if let Some(fight) = self.fights.get_mut(&table.room())
            && let Some(score) = fight
                .named(&name)
                .filter(|me| me.standing == Standing::Left)
                .map(|me| me.score)
        {
            fight.bring_back(&name);
            report(
                game,
                table.room(),
                fight,
                format!("{name} is back in the fight, still at {score}."),
            );
            return Ok(());
        }
        self.check_joiner(game, table.room())?;
        let spec = self.spec_or_default(spec);
        throw(self, game, &spec, 1, move |plugin, game, throws| {
            plugin.check_joiner(game, table.room())?;
            check_throws(&throws, 1)?;
            let before = plugin
                .fights
                .get(&table.room())
                .and_then(|fight| fight.named(&name));
            let again =
                before.map(|before| format!(", rolling again in place of {}", before.score));
            for throw in throws {
                let score = throw.total();
                publish(game, table, throw.labelled("initiative"))?;
                let fight = plugin.fights.entry(table.room()).or_default();
                fight.add(Fighter {
                    name: name.clone(),
                    player: Some(game.me().id.0),
                    score,
                    standing: Standing::Fighting,
                });
                let news = format!(
                    "{name} joins the fight at {score}{}.",
                    again.as_deref().unwrap_or_default()
                );
                report(game, table.room(), fight, news);
            }
            Ok(())
        })
    }

    pub(crate) fn add(&mut self, game: &mut Context, args: &str) -> Outcome {
        let table = Table::here(game);
        check_master(game, table.room())?;
        let Monsters { count, name, spec } = Monsters::parse(args)?;
        let (name, spec) = (name.to_owned(), self.spec_or_default(spec));
        self.name_monsters(game, table.room(), &name, count)?;
        throw(self, game, &spec, count, move |plugin, game, throws| {
            check_master(game, table.room())?;
            check_throws(&throws, count)?;
            let names = plugin.name_monsters(game, table.room(), &name, count)?;
            let fight = plugin.fights.entry(table.room()).or_default();
            let mut added = Vec::new();
            for (name, throw) in names.into_iter().zip(throws) {
                let score = throw.total();
                publish(game, table, throw.labelled(&format!("{name}'s initiative")))?;
                added.push(format!("{name} at {score}"));
                fight.add(Fighter {
                    name,
                    player: None,
                    score,
                    standing: Standing::Fighting,
                });
            }
            report(
                game,
                table.room(),
                fight,
                format!("{} adds {}.", game.me().name, listed(added)),
            );
            Ok(())
        })
    }

    /// Nothing, or a bonus alone such as `+3`, goes with the game's usual die.
    fn spec_or_default(&self, spec: &str) -> String {
        if spec.is_empty() || spec.starts_with(['+', '-']) {
            return format!("{}{spec}", self.settings.default_spec);
        }
        spec.to_owned()
    }

    fn check_joiner(&self, game: &Context, room: RoomId) -> Outcome {
        game.room(room).ok_or("That room is gone.")?;
        match self.fights.get(&room).and_then(|fight| fight.named(&game.me().name)) {
            None => self.check_space(room, 1),
            Some(other) if !is_me(game, other) => Err("A monster here has your name. Ask for it to be removed.".into()),
            Some(me) if me.standing == Standing::Removed => Ok(()),
            Some(me) => Err(format!(
                "You have your place in this fight already, at {}. You can roll again only after \"init remove\".",
                me.score
            )
            .into()),
        }
    }

    fn check_space(&self, room: RoomId, more: usize) -> Outcome {
        let most = self.settings.max_fighters;
        if self.fights.get(&room).map_or(0, |fight| fight.size()) + more > most {
            return Err(format!("That is past the limit of {most} fighters.").into());
        }
        Ok(())
    }

    /// One monster keeps its name if that is free. Otherwise each gets the next free number.
    fn name_monsters(
        &self,
        game: &Context,
        room: RoomId,
        name: &str,
        count: usize,
    ) -> Outcome<Vec<String>> {
        self.check_space(room, count)?;
        if game
            .find_player(name)
            .is_ok_and(|player| player.room == room)
        {
            return Err(format!(
                "{} is a player here, who joins with \"init join\".",
                quoted(name)
            )
            .into());
        }
        let is_free = |name: &String| {
            self.fights
                .get(&room)
                .is_none_or(|fight| fight.named(name).is_none())
        };
        let alone = (count == 1).then(|| name.to_owned());
        let numbered = (1 + usize::from(count == 1)..).map(|number| format!("{name} {number}"));
        Ok(alone
            .into_iter()
            .chain(numbered)
            .filter(is_free)
            .take(count)
            .collect())
    }
}

fn check_throws(throws: &[Throw], wanted: usize) -> Outcome {
    if throws.len() != wanted || throws.iter().any(Throw::is_check) {
        return Err("Initiative takes one spec that is not a check, such as 1d20+3.".into());
    }
    Ok(())
}
