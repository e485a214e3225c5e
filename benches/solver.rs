//! Looks for the 5×5 position that takes longest to value from a cold table, on one thread.
//!
//! It tries every position with up to three marks, then seeded samples with up to eight. The last
//! line names the slowest, for `benches/wasm.js` to time in a browser.

use std::collections::HashSet;
use std::hint::black_box;
use std::time::{Duration, Instant};

use noughts::{Mark, Opponent, Position, Size, Solver};

const SAMPLES: u64 = 1_000;
const FINALISTS: usize = 10;

fn main() {
    let mut layer = HashSet::from([Position::new(Size::Five, Mark::X)]);
    let mut timed = Vec::new();
    for marks in 0..=8 {
        let mut times: Vec<_> = layer.iter().map(|&at| (time(at), at)).collect();
        times.sort_by_key(|&(time, _)| time);
        let (median, (longest, at)) = (times[times.len() / 2].0, times[times.len() - 1]);
        println!(
            "{marks} marks, {} positions: median {median:.1?}, slowest {longest:.1?} ({at})",
            times.len()
        );
        layer = if marks < 3 {
            layer.into_iter().flat_map(successors).collect()
        } else {
            // Slow positions tend to follow slow ones, which a blind sample would miss.
            let after_the_slowest = times.iter().rev().take(40).flat_map(|&(_, at)| successors(at));
            (0..SAMPLES).filter_map(|seed| sample(marks + 1, seed)).chain(after_the_slowest).collect()
        };
        timed.extend(times);
    }

    // One run may have been disturbed, so the slowest few are timed again.
    timed.sort_by_key(|&(time, _)| time);
    let finalists = timed.iter().rev().take(FINALISTS).map(|&(_, at)| {
        let mut runs = [(); 7].map(|()| time(at));
        runs.sort();
        (runs[3], at)
    });
    let (median, at) = finalists.max_by_key(|&(median, _)| median).expect("there are positions");
    println!("slowest, as the median of 7 runs: {:.1} ms for {at}", median.as_secs_f64() * 1e3);
}

fn time(at: Position) -> Duration {
    let start = Instant::now();
    black_box(Solver::new().solve(black_box(at)));
    start.elapsed()
}

fn successors(at: Position) -> impl Iterator<Item = Position> {
    at.legal_moves().filter_map(move |square| at.play(square).ok())
}

fn sample(marks: u64, seed: u64) -> Option<Position> {
    let mut solver = Solver::new();
    (0..marks).try_fold(Position::new(Size::Five, Mark::X), |at, ply| {
        at.play(Opponent::Easy.choose(at, seed << 8 | ply, &mut solver)?).ok()
    })
}
