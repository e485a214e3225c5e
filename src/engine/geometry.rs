//! Which squares are in which lines, as tables.

use std::sync::OnceLock;

use super::bit_set::{LineSet, SquareSet};
use super::{Size, Square};

/// The tables take a set of lines in chunks of this many.
const CHUNK: usize = 7;
const SUBSETS: usize = 1 << CHUNK;

/// A number for each square, a byte each, which add eight at a time.
#[derive(Clone, Copy, Default)]
pub struct Counts([u64; 4]);

impl Counts {
    pub fn get(&self, square: Square) -> u32 {
        u32::from((self.0[square.index() / 8 % 4] >> (square.index() % 8 * 8)) as u8)
    }

    /// These, plus `others` so many times. No sum may pass 255.
    pub fn plus(self, times: u64, others: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] + times * others.0[word]))
    }
}

/// What is asked about a set of lines, worked out for each subset of one chunk.
#[derive(Clone, Copy)]
struct Chunk {
    counts: [Counts; SUBSETS],
    in_any: [SquareSet; SUBSETS],
    in_all: [SquareSet; SUBSETS],
}

/// Which squares are in which lines on one board.
pub struct Geometry {
    chunks: [Chunk; 4],
    through: [LineSet; 32],
    pub all: LineSet,
}

impl Geometry {
    pub fn of(size: Size) -> &'static Self {
        static BOARDS: [OnceLock<Box<Geometry>>; 3] = [const { OnceLock::new() }; 3];
        BOARDS[usize::from(size.width()) - 3].get_or_init(|| Self::new(size.line_sets()))
    }

    fn new(lines: &[SquareSet]) -> Box<Self> {
        let chunk = Chunk {
            counts: [Counts::default(); SUBSETS],
            in_any: [SquareSet::EMPTY; SUBSETS],
            in_all: [SquareSet::FULL; SUBSETS],
        };
        let all = LineSet::from_bits((1 << lines.len()) - 1);
        let mut geometry = Box::new(Self { chunks: [chunk; 4], through: [LineSet::EMPTY; 32], all });
        for (line, &squares) in lines.iter().enumerate() {
            let mut counts = Counts::default();
            for square in squares.iter().map(Square::index) {
                geometry.through[square] = geometry.through[square] | LineSet::from_bits(1 << line);
                counts.0[square / 8] += 1 << (square % 8 * 8);
            }
            let chunk = &mut geometry.chunks[line / CHUNK];
            for subset in (0..SUBSETS).filter(|subset| subset >> (line % CHUNK) & 1 == 1) {
                chunk.counts[subset] = chunk.counts[subset].plus(1, counts);
                chunk.in_any[subset] = chunk.in_any[subset] | squares;
                chunk.in_all[subset] = chunk.in_all[subset] & squares;
            }
        }
        geometry
    }

    /// A number below 32 that differs for each board.
    pub fn id(&self) -> u32 {
        self.all.bits().ilog2()
    }

    pub fn through(&self, square: Square) -> LineSet {
        self.through[square.index() % 32]
    }

    /// The squares that are in any of `lines`.
    pub fn in_any(&self, lines: LineSet) -> SquareSet {
        self.subsets(lines).fold(SquareSet::EMPTY, |squares, (chunk, subset)| squares | chunk.in_any[subset])
    }

    /// The squares that are in all of `lines`.
    pub fn in_all(&self, lines: LineSet) -> SquareSet {
        self.subsets(lines).fold(SquareSet::FULL, |squares, (chunk, subset)| squares & chunk.in_all[subset])
    }

    /// How many of `lines` pass through each square.
    pub fn counts(&self, lines: LineSet) -> Counts {
        self.subsets(lines).fold(Counts::default(), |sum, (chunk, subset)| sum.plus(1, chunk.counts[subset]))
    }

    fn subsets(&self, lines: LineSet) -> impl Iterator<Item = (&Chunk, usize)> {
        let subset = move |place: usize| (lines.bits() >> (CHUNK * place)) as usize % SUBSETS;
        self.chunks.iter().enumerate().map(move |(place, chunk)| (chunk, subset(place)))
    }
}
