//! What the tests of the families that are built on the generic searches have in common.

use std::ops::ControlFlow;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::family::{Family, Goal, Instance, Outcome, Request, Rules, Source};
use crate::search::Budget;

pub(crate) fn random(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The instances of a file, or for each bad one its line and cause.
pub(crate) fn read(family: &dyn Family, text: &str) -> Vec<Result<Arc<dyn Instance>, String>> {
    let (mut source, mut found) = (Source::from_text("a", text), Vec::new());
    let end = family.read(&mut source, &Rules::default(), &mut |entry| {
        found.push(entry.instance);
        ControlFlow::Continue(())
    });
    found.extend(end.err().map(Err));
    let as_text = |found: Result<_, _>| found.map_err(|error| format!("{error}"));
    found.into_iter().map(as_text).collect()
}

pub(crate) fn one(family: &dyn Family, text: &str) -> Arc<dyn Instance> {
    read(family, text).remove(0).unwrap()
}

/// Checks that each text is refused with a message that opens as given.
pub(crate) fn refuses(family: &dyn Family, cases: &[(&str, &str)]) {
    for (text, opening) in cases {
        let message = read(family, text).remove(0).err().expect(text);
        assert!(message.starts_with(opening), "{message}");
    }
}

/// The verified size of a variant's answer and whether it claims the minimum; `None` if unsolvable.
pub(crate) fn solve(
    instance: &dyn Instance,
    request: &Request,
    budget: &Budget,
) -> Option<(u64, bool)> {
    match instance.solve(request, budget).unwrap() {
        Outcome::Solved { answer, optimal } => {
            let sizes = instance.verify(&answer).unwrap();
            let size = sizes.cost.filter(|_| request.goal == Goal::MinCost);
            Some((
                size.map_or(sizes.moves.unwrap(), |cost| cost as u64),
                optimal,
            ))
        }
        Outcome::Unsolvable(_) => None,
        other => panic!("{request:?}: {other:?}"),
    }
}

/// Runs every variant that serves `goal`, and holds each to `minimum`, or to there being none.
pub(crate) fn all_agree(
    family: &dyn Family,
    instance: &dyn Instance,
    goal: Goal,
    minimum: Option<u64>,
) {
    for info in family.variants().iter().filter(|v| v.goals.contains(&goal)) {
        let context = format!("{} on\n{}", info.name, instance.plain());
        let budget = Budget::default().with_threads(2);
        let found = solve(instance, &Request::new(info.name, goal), &budget);
        assert_eq!(found.is_some(), minimum.is_some(), "{context}");
        if let Some(((size, optimal), minimum)) = found.zip(minimum) {
            assert!(size == minimum || size > minimum && !optimal, "{context}");
            let exact = goal != Goal::Any && !["memo-dfs", "greedy", "beam"].contains(&info.name);
            assert!(optimal || !exact, "{context}");
        }
    }
}

/// Mangles a file and an answer in many ways. Nothing may panic, and whatever is still an instance
/// must read back the same from its plain form.
pub(crate) fn survives_mangling(family: &dyn Family, text: &str, answer: &str) {
    let random = &mut random(1);
    let extras = ['0', '9', '*', '-', ':', ' ', '\n', '+', '>', 'é', '/', '\0'];
    let mut mangle = |text: &str| {
        let mut letters: Vec<char> = text.chars().collect();
        for _ in 0..random.random_range(0..4) {
            let at = random.random_range(0..letters.len());
            let pool = if random.random() {
                &letters[..]
            } else {
                &extras
            };
            let letter = *pool.choose(random).unwrap();
            let (gone, new) = (random.random_range(0..2), random.random_range(0..3));
            letters.splice(at..at + gone, std::iter::repeat_n(letter, new * new * new));
        }
        String::from_iter(letters)
    };
    let mut solved = 0;
    for _ in 0..2000 {
        for instance in read(family, &mangle(text)).into_iter().flatten() {
            assert_eq!(
                one(family, &instance.plain()).fingerprint(),
                instance.fingerprint()
            );
            let answer = mangle(answer);
            assert!(!instance.draw(Some(&answer)).is_empty());
            if let Ok(sizes) = instance.verify(&answer) {
                let film = instance.film(&answer).unwrap();
                assert_eq!(Some(film.steps.length as u64), sizes.moves);
                solved += 1;
            }
        }
    }
    assert!(solved > 0);
}

/// The sizes of the layers that `explore` counts. The instances of its last layer must read back.
pub(crate) fn layers(
    family: &dyn Family,
    instance: &dyn Instance,
    goal: Goal,
    budget: &Budget,
) -> Vec<u64> {
    let space = instance.explore(&Request::new("auto", goal), budget);
    let space = space.unwrap().unwrap();
    let mut walk = crate::search::explore::Walk::new(&*space, budget).unwrap();
    while !walk.is_complete() {
        walk.advance().unwrap();
    }
    let read_back = walk.each_farthest(|state| {
        let far = space.instance(state, walk.sizes().len() as u64 - 1);
        if let Some(far) = far.filter(|_| !family.spans_files()) {
            assert_eq!(one(family, &far.plain()).plain(), far.plain());
        }
        Ok::<_, crate::search::Limit>(())
    });
    read_back.unwrap();
    walk.sizes().to_vec()
}
