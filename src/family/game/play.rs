//! Plays the steps of an answer, and counts those that were wasted.

use super::{Effect, Game};

/// How an answer is played.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayRules {
    /// As a learning environment plays: a blocked step does nothing, and play stops once the
    /// puzzle is solved. Otherwise play stops at the first step that breaks the rules.
    pub(crate) lenient: bool,
    /// Play stops after so many steps as written.
    pub(crate) max_moves: Option<u64>,
}

impl PlayRules {
    /// The steps that are within `max_moves`.
    pub(super) fn allowed<S>(self, steps: &[S]) -> &[S] {
        let most = self.max_moves.unwrap_or(u64::MAX);
        &steps[..most.min(steps.len() as u64) as usize]
    }

    /// Whether play ends at a step that had this effect.
    pub(super) fn stops_at(self, effect: &Effect) -> bool {
        match effect {
            Effect::Moved | Effect::Nothing => false,
            Effect::Blocked => !self.lenient,
            Effect::Fatal(_) => true,
        }
    }
}

/// What became of the steps of an answer. They are numbered from 1, as they were written.
#[derive(Debug)]
pub(crate) struct Play {
    pub(crate) steps: u64,
    /// The steps that did nothing, or came after the puzzle was solved or play had stopped.
    pub(crate) wasted: u64,
    pub(crate) first_illegal: Option<u64>,
    /// Why lenient play ended early, if it did.
    pub(crate) fatal: Option<String>,
    /// What the verifier is to judge, in the family's notation: in lenient play the steps that took
    /// effect, and otherwise all up to the one at which play stopped.
    pub(crate) played: String,
    /// The [hint](Game::hint), if play did not end solved.
    pub(crate) hint: Option<&'static str>,
}

pub(super) fn play<G: Game>(game: &G, steps: &[G::Step], rules: PlayRules) -> Play {
    let (allowed, mut position) = (rules.allowed(steps), game.start());
    let mut played = String::with_capacity(allowed.len());
    let (mut useful, mut first_illegal, mut fatal) = (0, None, None);
    let mut has_been_solved = game.is_solved(&position);
    for (at, step) in allowed.iter().enumerate() {
        if has_been_solved && rules.lenient {
            break;
        }
        let (effect, number) = (game.make(&mut position, step), at as u64 + 1);
        if let Effect::Moved = effect {
            game.write(step, &mut played);
            useful += u64::from(!has_been_solved);
            has_been_solved |= game.is_solved(&position);
            continue;
        }
        if !rules.lenient {
            game.write(step, &mut played);
        }
        if !matches!(effect, Effect::Nothing) {
            first_illegal.get_or_insert(number);
        }
        if rules.stops_at(&effect) {
            if let (Effect::Fatal(cause), true) = (effect, rules.lenient) {
                fatal = Some(format!("step {number}: {cause}"));
            }
            break;
        }
    }
    Play {
        steps: steps.len() as u64,
        wasted: steps.len() as u64 - useful,
        first_illegal,
        fatal,
        played,
        hint: (!game.is_solved(&position))
            .then(|| game.hint(allowed))
            .flatten(),
    }
}
