// Finds each item's place in the tile's order by digit.
//
// The threads form rows of 32, and a row has ITEMS rounds of 32 consecutive items. An item's rank is the number of
// earlier items of its digit in its row. Rows need not be subgroups, so any device will do.
const TILE = THREADS * ITEMS;
const INVERT = select(0u, 0xffffffffu, DESCENDING);

// At first `stage` has a cell for each row and digit, and then half as many spare words. Once the items are ranked,
// a cell has their number in its COUNT bits.
const CELLS = ROWS * RADIX;
const RANKING_WORDS = CELLS + CELLS / 2u;
const COUNT = 0x7ffu;
// Later it has one word for each place of a window. Items of other windows fall beyond those.
const WINDOW_PLACES = THREADS * ROUNDS;
const STAGE_WORDS = max(RANKING_WORDS, WINDOW_PLACES + 1u);
var<workgroup> stage: array<atomic<u32>, STAGE_WORDS>;

var<private> in_tile: u32;
// For each item its rank, and later its place. Two share a word, since registers decide how many tiles run at once.
var<private> places: array<u32, PLACE_WORDS>;

// The value itself. With another `salt` a compiler cannot tell, and so works out again what follows from it. It would
// otherwise hold an address for each item in a register, and run out of them.
fn afresh(value: u32, salt: u32) -> u32 {
  return value + parameters.zero * salt;
}

fn add_to_place(round: u32, amount: u32) {
  places[round / 2u] += amount * select(1u, afresh(0x10000u, 1u), round % 2u == 1u);
}

fn place_in(round: u32, salt: u32) -> u32 {
  return select(places[round / 2u] & afresh(0xffffu, salt), places[round / 2u] >> afresh(16u, salt), round % 2u == 1u);
}

fn first_in_tile() -> u32 {
  return thread / 32u * (32u * ITEMS) + thread % 32u;
}

fn digit_of(key: Key, salt: u32) -> u32 {
  var fresh = key;
  fresh[KEY_WORDS - 1u] ^= afresh(0u, select(0u, salt, SIGNED | FLOAT));
  return (bits_at(ordered(fresh), afresh(parameters.shift, salt)) ^ INVERT) & parameters.mask;
}

fn cell_of(digit: u32) -> u32 {
  return thread / 32u * RADIX + digit;
}

// Items past the end become the very last key. So they get the last places, and need no care until they are written.
fn pad_keys() {
  var last: Key;
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    last[w] = select(~INVERT, 0xffffffffu, FLOAT);
  }
  last[KEY_WORDS - 1u] ^= select(0u, SIGN, SIGNED | (FLOAT & !DESCENDING));
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
}

// The sure rank of this thread's next item. The lanes of one digit find each other by their bits in its cell. The
// spare words count the earlier rounds, for two rows each.
fn rank_of(digit: u32) -> u32 {
  let bit = 1u << (thread % 32u);
  let half = thread / 32u % 2u * 16u;
  let counter = CELLS + thread / 64u * RADIX + digit;
  atomicOr(&stage[cell_of(digit)], bit);
  workgroupBarrier();
  let peers = atomicLoad(&stage[cell_of(digit)]);
  let rank = ((atomicLoad(&stage[counter]) >> half) & COUNT) + countOneBits(peers & (bit - 1u));
  workgroupBarrier();
  // Each lane takes back its own bit, since another may have set its bit of the next round already.
  atomicAnd(&stage[cell_of(digit)], ~bit);
  if ((peers & (bit - 1u)) == 0u) {
    atomicAdd(&stage[counter], countOneBits(peers) << half);
  }
  return rank;
}

fn find_ranks() {
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    add_to_place(k, rank_of(digit_of(keys_items[k], 2u)));
  }
  gather_counts();
}

// Brings the counts of the spare words into the cells.
fn gather_counts() {
  workgroupBarrier();
  if (thread < RADIX) {
    for (var row = 0u; row < ROWS; row++) {
      let counts = atomicLoad(&stage[CELLS + row / 2u * RADIX + thread]);
      atomicStore(&stage[row * RADIX + thread], counts >> (row % 2u * 16u));
    }
  }
}

// From here on, thread d looks after digit d. This is the number of its items in a row, once all are ranked.
fn count_in_row(row: u32) -> u32 {
  return atomicLoad(&stage[row * RADIX + thread % RADIX]) & COUNT;
}

fn count_of_digit() -> u32 {
  var count = 0u;
  if (thread < RADIX) {
    for (var row = 0u; row < ROWS; row++) { // unrolled
      count += count_in_row(row);
    }
  }
  return count;
}

var<workgroup> group_sums: array<u32, GROUPS>;

// The sum of `count` over the lesser digits, and over all. There must be a barrier between two calls.
fn sum_before_digit(count: u32) -> vec2u {
  let sums = scan_counts(count);
  if (lane == 0u) {
    group_sums[group] = sums.y;
  }
  workgroupBarrier();
  var both = vec2u(sums.x, 0u);
  for (var other = 0u; other < DIGIT_GROUPS; other++) { // unrolled
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
  return both;
}

// Turns ranks into places, given the first place of this thread's digit.
fn find_places(start: u32) {
  if (thread < RADIX) {
    var next = start;
    for (var row = 0u; row < ROWS; row++) { // unrolled
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
  }
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
  // Evenly rising keys give each digit the same count, and then a row's places would all lie in one bank. So a place
  // changes its lane by the number of the row that reads it.
  if (SPREAD > 0u) {
    for (var w = 0u; w < PLACE_WORDS; w++) { // unrolled
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
  }
}
