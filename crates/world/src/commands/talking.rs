//! Talk, and choosing not to hear it.

use super::{Builtin, TALKING, grant_or_revoke, needed};
use crate::words::{first_word, listed};
use crate::*;

const USUAL_RECALL: u32 = 20;

pub(super) const COMMANDS: &[Builtin] = &[
    TALKING.command(&["say", "\""], say, "say TEXT\nSpeaks to the room.\n> say Good evening.\n> \"Shall we start?"),
    TALKING.command(&["pose", ":", "emote"], pose, "pose TEXT\nShows the room your name and then TEXT.\n> pose sits down.\n> :'s dice are cursed."),
    TALKING.command(&["page", "p"], page, "page NAME=TEXT\nSends a private message to a connected player, anywhere. Start TEXT with : to pose.\n> page me=Testing."),
    TALKING.command(&["whisper", "wh"], whisper, "whisper NAME=TEXT\nSends a private message to a player in this room.\n> whisper me=Testing."),
    TALKING.command(
        &["recall"],
        recall,
        "recall [N]\nReplays the last 20 lines, or N, of the talk and rolls that you could see in this room. \
         That includes what happened while you were here but not connected.\n> recall\n> recall 50",
    ),
    TALKING.command(
        &["ignore"],
        ignore,
        "ignore [NAME]\nHides a player's talk, pages, whispers and comings and goings from you. They are not told. \
         Their public rolls still show, so that the whole table sees the same dice. With no name, lists whom you ignore.\n> ignore",
    ),
    TALKING.command(&["unignore"], |game, name| ignore(game, &format!("!{}", needed(name, "unignore NAME")?)), "unignore NAME\nLets you hear a player again."),
];

fn by_me(game: &Context, rest: String) -> Line {
    Line::new()
        .styled(Style::Name, game.me().name.clone())
        .plain(rest)
}

/// `:'s hat` and `:, slowly,` run on from the name. Nothing else does, or a pose could lengthen it.
fn posed(text: &str) -> String {
    let gap = if text.starts_with(['\'', '\u{2019}', ',']) {
        ""
    } else {
        " "
    };
    format!("{gap}{text}")
}

fn say(game: &mut Context, args: &str) -> Outcome {
    let text = needed(args, "say TEXT")?;
    speak(
        game,
        by_me(game, format!(" says, \"{text}\"")),
        format!("You say, \"{text}\"").into(),
    );
    Ok(())
}

fn pose(game: &mut Context, args: &str) -> Outcome {
    let line = by_me(game, posed(needed(args, "pose TEXT")?));
    speak(game, line.clone(), line);
    Ok(())
}

fn speak(game: &mut Context, heard: Line, own: Line) {
    let (me, room) = (game.me().id, game.here().id);
    let at = game.keep_talk(room, Some(me), None, &heard);
    game.world.broadcast(
        game.world.hearers(room, me),
        Message::new(Kind::Talk, [heard]).with_time(at),
    );
    game.world.send(
        game.world.presence.sessions_of(me).to_vec(),
        Message::new(Kind::Talk, [own]).with_time(at),
    );
}

fn page(game: &mut Context, args: &str) -> Outcome {
    let (listener, text) = addressed(game, args, "page NAME=TEXT")?;
    let name = game.name_of(listener);
    let (heard, own) = match text.strip_prefix(':') {
        Some(pose) => {
            let pose = format!("{}{}", game.me().name, posed(pose.trim_start()));
            (
                format!("From afar, {pose}").into(),
                format!("You page {name}: {pose}"),
            )
        }
        None => (
            by_me(game, format!(" pages, \"{text}\"")),
            format!("You page {name}, \"{text}\""),
        ),
    };
    confide(game, listener, heard, own.into());
    Ok(())
}

fn whisper(game: &mut Context, args: &str) -> Outcome {
    let (listener, text) = addressed(game, args, "whisper NAME=TEXT")?;
    let name = game.name_of(listener);
    if game
        .player(listener)
        .is_none_or(|player| player.room != game.here().id)
    {
        return Err(
            format!("{name} is not here. Use \"page\" for someone in another room.").into(),
        );
    }
    let own = format!("You whisper to {name}, \"{text}\"");
    confide(
        game,
        listener,
        by_me(game, format!(" whispers, \"{text}\"")),
        own.into(),
    );
    Ok(())
}

/// Reads `NAME=TEXT` or `NAME TEXT`.
fn addressed<'a>(game: &Context, args: &'a str, usage: &str) -> Outcome<(PlayerId, &'a str)> {
    let (name, text) = args
        .split_once('=')
        .filter(|(name, _)| !name.trim().contains(' '))
        .unwrap_or_else(|| first_word(args));
    let text = needed(text.trim(), usage)?;
    let player = game.find_player(name)?;
    if !game.is_connected(player.id) {
        return Err(format!("{} is not connected.", player.name).into());
    }
    Ok((player.id, text))
}

fn confide(game: &mut Context, listener: PlayerId, heard: Line, own: Line) {
    let me = game.me().id;
    for (id, line) in [(me, own), (listener, heard)] {
        if let Some(room) = game
            .player(id)
            .filter(|player| !player.ignores(me))
            .map(|player| player.room)
        {
            let at = game.keep_talk(room, Some(me), Some(id), &line);
            game.tell(&[id], Message::new(Kind::Talk, [line]).with_time(at));
        }
    }
}

fn recall(game: &mut Context, args: &str) -> Outcome {
    let most = game.world.settings.max_recall.get();
    let count = if args.is_empty() {
        Some(USUAL_RECALL)
    } else {
        args.parse().ok().filter(|count| *count > 0)
    };
    game.recall(
        count
            .ok_or_else(|| format!("Usage: recall [N], where N is from 1 to {most}."))?
            .min(most),
    );
    Ok(())
}

fn ignore(game: &mut Context, args: &str) -> Outcome {
    if args.is_empty() {
        let names = listed(game.me().ignoring.iter().map(|id| game.name_of(*id)));
        game.reply(format!(
            "You are ignoring {}.",
            if names.is_empty() { "nobody" } else { &names }
        ));
        return Ok(());
    }
    let (on, name) = grant_or_revoke(args);
    let (me, other) = (game.me().id, game.find_player(name)?.id);
    let (name, limit) = (game.name_of(other).to_owned(), game.world.settings.max_list);
    if other == me {
        return Err("You cannot ignore yourself.".into());
    }
    if on && game.me().ignoring.len() >= limit {
        return Err(format!("You may ignore at most {limit} players.").into());
    }
    let Some(player) = game.world.state.players.get_mut(&me) else {
        return Ok(());
    };
    if on {
        player.ignoring.insert(other);
        game.save(
            "INSERT OR IGNORE INTO ignores VALUES (?, ?)",
            values![me, other],
        );
        game.reply(format!(
            "You are ignoring {name}. Type \"unignore {name}\" to stop."
        ));
    } else {
        player.ignoring.remove(&other);
        game.save(
            "DELETE FROM ignores WHERE player = ? AND ignored = ?",
            values![me, other],
        );
        game.reply(format!("You can hear {name} again."));
    }
    Ok(())
}
