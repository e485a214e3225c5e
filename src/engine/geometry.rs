//! Which squares are in which lines, as tables.
//!
//! A set of lines is a `u32` with one bit for each of [`Size::lines`], and a set of squares is the
//! bits of a [`Squares`](super::Squares).

use std::sync::OnceLock;

use super::Size;

/// A number for each square, a byte each, which add eight at a time.
#[derive(Clone, Copy, Default)]
pub struct Counts([u64; 4]);

impl Counts {
    pub fn get(&self, square: u32) -> u32 {
        u32::from((self.0[square as usize / 8 % 4] >> (square % 8 * 8)) as u8)
    }

    /// These, plus `others` so many times. No sum may pass 255.
    pub fn plus(self, times: u64, others: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] + times * others.0[word]))
    }
}

/// What is asked about a set of lines, worked out for each subset of seven of them.
#[derive(Clone, Copy)]
struct Group {
    counts: [Counts; 128],
    in_any: [u32; 128],
    in_all: [u32; 128],
}

/// Which squares are in which lines on one board.
pub struct Geometry {
    groups: [Group; 4],
    /// The lines through each square.
    through: [u32; 32],
    pub all: u32,
}

impl Geometry {
    pub fn of(size: Size) -> &'static Self {
        static BOARDS: [OnceLock<Box<Geometry>>; 3] = [const { OnceLock::new() }; 3];
        BOARDS[usize::from(size.width()) - 3].get_or_init(|| Self::new(size.line_bits()))
    }

    fn new(lines: &[u32]) -> Box<Self> {
        let group = Group { counts: [Counts::default(); 128], in_any: [0; 128], in_all: [u32::MAX; 128] };
        let mut geometry =
            Box::new(Self { groups: [group; 4], through: [0; 32], all: (1 << lines.len()) - 1 });
        for (line, &squares) in lines.iter().enumerate() {
            bits(squares).for_each(|square| geometry.through[square as usize] |= 1 << line);
            let group = &mut geometry.groups[line / 7];
            for subset in (0..128).filter(|subset| subset >> (line % 7) & 1 == 1) {
                bits(squares).for_each(|at| group.counts[subset].0[at as usize / 8] += 1 << (at % 8 * 8));
                group.in_any[subset] |= squares;
                group.in_all[subset] &= squares;
            }
        }
        geometry
    }

    /// A number below 32 that differs for each board.
    pub fn id(&self) -> u32 {
        self.all.ilog2()
    }

    pub fn through(&self, square: u32) -> u32 {
        self.through[square as usize % 32]
    }

    /// The squares that are in any of `lines`.
    pub fn in_any(&self, lines: u32) -> u32 {
        self.subsets(lines).fold(0, |squares, (group, subset)| squares | group.in_any[subset])
    }

    /// The squares that are in all of `lines`.
    pub fn in_all(&self, lines: u32) -> u32 {
        self.subsets(lines).fold(u32::MAX, |squares, (group, subset)| squares & group.in_all[subset])
    }

    /// How many of `lines` pass through each square.
    pub fn counts(&self, lines: u32) -> Counts {
        self.subsets(lines).fold(Counts::default(), |sum, (group, subset)| sum.plus(1, group.counts[subset]))
    }

    fn subsets(&self, lines: u32) -> impl Iterator<Item = (&Group, usize)> {
        self.groups
            .iter()
            .enumerate()
            .map(move |(place, group)| (group, (lines >> (7 * place)) as usize % 128))
    }
}

/// The numbers of the bits that are set, from the lowest.
pub fn bits(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(lowest)
    })
}
