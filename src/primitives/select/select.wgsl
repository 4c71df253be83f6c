// Stream compaction in one pass. A workgroup takes a tile of TILE items through four parts:
//   mark       decides which items stay, as a bit mask            (mark.wgsl)
//   rank       numbers them within the tile                        (rank.wgsl)
//   look_back  learns how many stay in the tiles before it         (look-back.wgsl)
//   columns    move each array's kept items to its output          (stage.wgsl, scatter.wgsl, gather.wgsl)
// The mask stands between deciding and moving, so that each array is read in the shape that suits its width.

// Only a tile of large items has fewer items than threads.
const SPARSE = TILE < THREADS;

// Threads work in groups of `lanes`: the subgroups, where the device has them.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;
var<private> lanes: u32;

var<workgroup> shared_carry: u32;

// Where columns of small items are packed. The margins take what a pack of 32 items writes outside the window.
const STAGE_WINDOW = THREADS * STAGE_WORDS;
const STAGE_MARGIN = 17u;
var<workgroup> stage: array<atomic<u32>, STAGE_WINDOW + 2u * STAGE_MARGIN>;

// A group owns `rounds` consecutive slots of the tile. A slot has one pack for each lane.
fn slot_of(rounds: u32, round: u32) -> u32 {
  return group * rounds + round;
}

// The word and the bit of the mark for this lane's item, in a slot whose packs are single items.
fn mark_place(slot: u32) -> vec2u {
  // The compiler does not find this simplification, and it is a third of the work on an item.
  if (LEAST_LANES == 32u && MOST_LANES == 32u) {
    return vec2u(slot, lane);
  }
  let item = slot * lanes + lane;
  return vec2u(item / 32u, item % 32u);
}

fn select_tile(tile: u32) {
  // Long inputs run as several partitions. Each leaves the number kept so far in the header of the next.
  var carry = 0u;
  if (CONTINUES) {
    carry = atomicLoad(&states[parameters.header]);
  }
  // The host cannot know which chunks of a long output the carry points into, so it tries each pair that it may.
  if (TRIES_CHUNKS) {
    if (thread == 0u) {
      shared_carry = carry;
    }
    let carried = workgroupUniformLoad(&shared_carry);
    if (carried < parameters.least_carry || carried > parameters.most_carry) {
      return;
    }
  }

  mark(tile);
  let kept = rank(tile);
  columns_begin(tile);
  let before = carry + look_back(tile, kept);
  if (thread == 0u && tile == (parameters.count - 1u) / TILE) {
    finish_partition(before + kept);
  }
  columns_finish(tile, before - parameters.least_carry, kept);
}
