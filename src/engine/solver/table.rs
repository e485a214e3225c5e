//! What is known about the positions seen so far, in fixed memory.

const INDEX_BITS: u32 = 18;

/// A position in full, so that two can never be confused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub lines: u64,
    pub squares: u32,
}

/// Bounds on the fewest moves in which the attacker can force a line.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub too_few: u8,
    pub enough: u8,
}

/// Plain integers, so that the system can hand out zeroed pages as they are first used.
pub struct Table(Box<[[u64; 2]]>);

impl Table {
    pub fn new() -> Self {
        Self(vec![[0; 2]; 1 << INDEX_BITS].into())
    }

    pub fn get(&self, key: Key) -> Bounds {
        let [lines, rest] = self.0[index(key)];
        if key == (Key { lines, squares: rest as u32 }) {
            Bounds { too_few: (rest >> 32) as u8, enough: (rest >> 40) as u8 }
        } else {
            Bounds { too_few: 0, enough: u8::MAX }
        }
    }

    /// Replaces whatever shared the slot.
    pub fn set(&mut self, key: Key, Bounds { too_few, enough }: Bounds) {
        let rest = u64::from(key.squares) | u64::from(too_few) << 32 | u64::from(enough) << 40;
        self.0[index(key)] = [key.lines, rest];
    }
}

fn index(key: Key) -> usize {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = key.lines.wrapping_mul(GOLDEN).rotate_left(32) ^ u64::from(key.squares);
    (mixed.wrapping_mul(GOLDEN) >> (64 - INDEX_BITS)) as usize
}
