// Numbers the marked items of a tile.

// Only a tile of large items has fewer items than threads.
const SPARSE = TILE < THREADS;

// One bit for each item of the tile. WebGPU zeroes it, any thread sets bits, and rank's first barrier ends that.
var<workgroup> marks: array<atomic<u32>, TILE / 32u>;

// For each 32 items: their marks, and the number kept before them in the tile. Read-only after rank returns.
// A second side has the same for the items that are not kept.
var<workgroup> ranks: array<vec2u, SIDES * TILE / 32u>;

// The number kept before each group's share of the marks. The entry after the last group's is the tile's total.
var<workgroup> group_starts: array<atomic<u32>, GROUPS + 1u>;

var<workgroup> kept_in_tile: u32;

// The word and the bit of the mark for this lane's item, in a slot whose packs are single items.
fn mark_place(slot: u32) -> vec2u {
  // The compiler does not find this simplification, and it is a third of the work on an item.
  if (LANES == 32u) {
    return vec2u(slot, lane);
  }
  let item = slot * LANES + lane;
  return vec2u(item / 32u, item % 32u);
}

// Fills `ranks`, posts the number that the tile keeps as early as it is known, and returns it. Marks from the item
// `remaining` on do not count.
fn rank(tile: u32, remaining: u32, keeps_first: bool) -> u32 {
  workgroupBarrier();
  var masks: array<u32, MARK_WORDS>;
  var count = 0u;
  for (var k = 0u; k < MARK_WORDS; k++) { // unrolled
    let word = thread * MARK_WORDS + k;
    if (word < TILE / 32u) {
      let forced = u32(keeps_first && word == 0u);
      masks[k] = (atomicLoad(&marks[word]) | forced) & pb_low_bits(remaining - min(remaining, word * 32u));
      count += countOneBits(masks[k]);
    }
  }

  let sums = scan_counts(count);
  for (var later = group + 1u + lane; later <= GROUPS; later += LANES) {
    atomicAdd(&group_starts[later], sums.y);
  }
  workgroupBarrier();

  if (thread == 0u) {
    let kept = atomicLoad(&group_starts[GROUPS]);
    post_total(tile, kept);
    kept_in_tile = kept;
  }
  var before = atomicLoad(&group_starts[group]) + sums.x;
  for (var k = 0u; k < MARK_WORDS; k++) { // unrolled
    let word = thread * MARK_WORDS + k;
    if (word < TILE / 32u) {
      ranks[word] = vec2u(masks[k], before);
      if (SIDES > 1u) {
        let others = ~masks[k] & pb_low_bits(remaining - min(remaining, word * 32u));
        ranks[(SIDES - 1u) * TILE / 32u + word] = vec2u(others, word * 32u - before);
      }
      before += countOneBits(masks[k]);
    }
  }
  return workgroupUniformLoad(&kept_in_tile);
}

struct Rank {
  kept: bool,
  // The number kept before the item in the tile.
  before: u32,
  // Its mark in the lowest bit, and those of the following items in the word above it.
  marks: u32,
}

fn rank_at(side: u32, word: u32, bit: u32) -> Rank {
  let entry = ranks[side * TILE / 32u + word];
  let kept = (entry.x & (1u << bit)) != 0u && (!SPARSE || word < TILE / 32u);
  return Rank(kept, entry.y + countOneBits(entry.x & ((1u << bit) - 1u)), entry.x >> bit);
}

fn rank_in_slot(side: u32, slot: u32) -> Rank {
  let place = mark_place(slot);
  return rank_at(side, place.x, place.y);
}
