// Numbers the marked items of a tile.

// Only a tile of large items has fewer items than threads.
const SPARSE = TILE < THREADS;

// `marks` and `ranks` are in rows. Where a row has the words of one group, Dawn checks one index for all its rounds.

// One bit for each item of the tile. WebGPU zeroes it, any thread sets bits, and rank's first barrier ends that.
var<workgroup> marks: array<array<atomic<u32>, ROW>, TILE / 32u / ROW>;

// For each 32 items: their marks, and the number kept before them in the tile. Read-only after rank returns.
// A second side has the same for the items that are not kept.
var<workgroup> ranks: array<array<vec2u, ROW>, SIDES * TILE / 32u / ROW>;

// The number kept before each group's share of the marks. The entry after the last group's is the tile's total.
var<workgroup> group_starts: array<atomic<u32>, GROUPS + 1u>;

var<workgroup> kept_in_tile: u32;

// Where the mark of an item is.
struct Place {
  row: u32,
  word: u32,
  bit: u32,
}

fn place_of(item: u32) -> Place {
  return Place(item / 32u / ROW, item / 32u % ROW, item % 32u);
}

// That of this lane's item in a round whose packs are single items.
fn place_in(rounds: u32, round: u32) -> Place {
  if (LANES == 32u && ROW > 1u) {
    return Place(group, round, lane);
  }
  if (LANES == 32u) {
    return Place(slot_of(rounds, round), 0u, lane);
  }
  return place_of(slot_of(rounds, round) * LANES + lane);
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
      masks[k] = (atomicLoad(&marks[word / ROW][word % ROW]) | forced) & pb_low_bits(remaining - min(remaining, word * 32u));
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
      ranks[word / ROW][word % ROW] = vec2u(masks[k], before);
      if (SIDES > 1u) {
        let others = ~masks[k] & pb_low_bits(remaining - min(remaining, word * 32u));
        ranks[(SIDES - 1u) * TILE / 32u / ROW + word / ROW][word % ROW] = vec2u(others, word * 32u - before);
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

fn rank_at(side: u32, place: Place) -> Rank {
  let entry = ranks[side * TILE / 32u / ROW + place.row][place.word];
  let kept = (entry.x & (1u << place.bit)) != 0u && (!SPARSE || place.row < TILE / 32u);
  return Rank(kept, entry.y + countOneBits(entry.x & ((1u << place.bit) - 1u)), entry.x >> place.bit);
}
