// Counts and sorts the frames of a folded profile for ever, through many layers of iterators.
use std::collections::{BTreeMap, HashMap};

fn main() {
    let text = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    loop {
        let mut stacks: BTreeMap<Vec<String>, u64> = BTreeMap::new();
        let mut counts: HashMap<String, usize> = HashMap::new();
        for (stack, weight) in text.lines().filter_map(|line| line.rsplit_once(' ')) {
            let frames: Vec<String> = stack.split(';').map(str::to_uppercase).collect();
            for frame in &frames {
                *counts.entry(frame.clone()).or_default() += 1;
            }
            *stacks.entry(frames).or_default() += weight.parse().unwrap_or(0);
        }
        let mut rows: Vec<_> = stacks.iter().map(|row| format!("{row:?}")).collect();
        rows.sort();
        std::hint::black_box((rows, counts));
    }
}
