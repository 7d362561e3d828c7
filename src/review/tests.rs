use super::*;
use crate::games::othello::testing::{FIFTEEN, history, random_game};
use crate::games::othello::{History, Move, Position};
use crate::pvs::tests::frozen;
use crate::random;
use crate::search::{DISC, Query, Score};

fn review(game: History, limits: Limits) -> Review {
    let mut pvs = Pvs::new(frozen()).unwrap();
    whole_game(&mut pvs, &Record::new(game), limits, &StopFlag::default())
}

#[test]
fn a_mistake_costs_its_exact_margin() {
    let mut game = History::new(FIFTEEN.parse().unwrap());
    game.play("e7".parse().unwrap()).unwrap();
    let review = review(game, Limits::default());
    let [verdict] = &review.verdicts[..] else { panic!("one move, one verdict") };
    assert_eq!((verdict.value, verdict.loss), (Score::Exact { discs: 22 }, 1000));
    assert_eq!((verdict.best.to_string(), review.turning_point()), ("g7".into(), None));
}

#[test]
fn the_value_changes_only_by_a_charged_loss_and_every_line_is_legal() {
    let limited = Limits { nodes: Some(300), ..Limits::default() };
    for index in 0..20 {
        let game = random_game(&mut random::stream(9, index), 0);
        let limits = [Limits { endgame: 10, ..Limits::to_depth(2) }, limited][index as usize % 2];
        let review = review(game.clone(), limits);
        assert_eq!(review.verdicts.len(), game.transcript().len() / 2);
        let mut for_black = game.current().result().unwrap() * DISC;
        for verdict in review.verdicts.iter().rev() {
            let sign = verdict.before.mover.sign();
            assert_eq!(verdict.value.value() * sign, for_black);
            assert_eq!(verdict.loss > 0, verdict.best != verdict.played);
            for_black += verdict.loss * sign;
            let follow = |from, line: &[Move]| line.iter().copied().try_fold(from, Position::play);
            follow(verdict.before, &verdict.line).unwrap();
            follow(verdict.before.after(verdict.played), &verdict.refutation).unwrap();
        }
        let turning_point = review.turning_point().unwrap();
        assert_eq!(review.worst_moves(turning_point.before.mover)[0], turning_point);
    }
}

#[test]
fn a_change_of_result_just_before_the_exact_part_is_proved() {
    let limits = Limits { endgame: 8, ..Limits::to_depth(1) };
    let mut pvs = Pvs::new(frozen()).unwrap();
    let mut solve = |at: Position| pvs.answer(&Query::new(at.board, Limits::default())).score();
    let mut checked = 0;
    for index in 0..30 {
        let review = review(random_game(&mut random::stream(10, index), 0), limits);
        for verdict in &review.verdicts {
            let is_just_before = (9..=12).contains(&verdict.before.board.empties());
            if is_just_before && verdict.change().is_some() {
                let after = verdict.before.after(verdict.played);
                assert_eq!(verdict.best_value, solve(verdict.before));
                assert_eq!(verdict.value.value(), -solve(after).value());
                checked += 1;
            }
        }
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
fn a_review_in_steps_ends_as_the_whole_review() {
    let limits = Limits { endgame: 8, ..Limits::to_depth(2) };
    let game = random_game(&mut random::stream(11, 0), 0);
    let mut steps = Vec::new();
    let keep = |review: &Review, done| steps.push((done, review.verdicts.clone()));
    let mut pvs = Pvs::new(frozen()).unwrap();
    progressively(&mut pvs, &Record::new(game.clone()), limits, &StopFlag::default(), keep);
    assert!(steps.is_sorted_by(|earlier, later| earlier.0 < later.0));
    assert_eq!(steps.pop().unwrap(), (1.0, review(game, limits).verdicts));
}

#[test]
fn the_first_move_is_no_worse_than_its_mirror_images() {
    assert_eq!(review(history("f5f4"), Limits::to_depth(3)).verdicts[0].loss, 0);
}

#[test]
fn a_wipe_out_is_exact_at_any_depth() {
    let review = review(history("e6f4e3f6g5d6e7f5c5"), Limits::to_depth(2));
    let last = review.verdicts.last().unwrap();
    assert!(last.is_proved() && last.value == Score::Exact { discs: 64 });
}
