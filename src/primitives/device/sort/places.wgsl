// Finds each item's place in the tile's order by digit.
//
// The threads form rows of 32, and a row has ITEMS rounds of 32 consecutive items. An item's rank is the number of
// earlier items of its digit in its row. Rows need not be subgroups, so any device will do.
const ROWS = THREADS / 32u;
const TILE = THREADS * ITEMS;
// Items past the end have this digit.
const NO_DIGIT = RADIX;

// At first `stage` has a counter for each row and digit, two rows to a word, and then a mask of lanes for each.
const ROW_WORDS = RADIX + 1u;
const MASKS = ROW_PAIRS * ROW_WORDS;
const RANKING_WORDS = MASKS + ROWS * ROW_WORDS;
// Later it has one word for each place of a window, for the three places after it, and one for all other places.
const WINDOW_PLACES = THREADS * ROUNDS;
var<workgroup> stage: array<atomic<u32>, max(RANKING_WORDS, WINDOW_PLACES + 4u)>;

var<private> in_tile: u32;
// Ranks, and then places.
var<private> places: array<u32, ITEMS>;

fn put_at(place: u32, window: u32, word: u32) {
  atomicStore(&stage[min(place - window * WINDOW_PLACES, WINDOW_PLACES + 3u)], word);
}

// The place that this thread takes from the stage.
fn place_of(window: u32, round: u32) -> u32 {
  return window * WINDOW_PLACES + round * THREADS + thread;
}

fn item_in_tile(round: u32) -> u32 {
  return thread / 32u * (32u * ITEMS) + round * 32u + thread % 32u;
}

fn digit_of(key: Key) -> u32 {
  return digit_at(ordered(key), parameters.shift, parameters.mask);
}

fn digit_in_round(round: u32, shift: u32) -> u32 {
  return select(NO_DIGIT, digit_at(ordered(keys_items[round]), shift, parameters.mask), item_in_tile(round) < in_tile);
}

fn counter_word(digit: u32) -> u32 {
  return thread / 64u * ROW_WORDS + digit;
}

fn counter_shift() -> u32 {
  return thread / 32u % 2u * 16u;
}

fn counter_in(word: u32) -> u32 {
  return (word >> counter_shift()) & 0xffffu;
}

// Right if a row runs in step and colliding atomics are served in the order of its lanes. WGSL promises neither.
// Equal digits queue at their counter, so `by_ballots` counts the row's first digit in registers.
fn guess_ranks(by_ballots: bool) {
  let likely = first_of_row(digit_in_round(0u, parameters.shift));
  var seen = 0u;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    const round = select(k, ITEMS - 1u - k, GUESSES_WRONG);
    let digit = digit_in_round(round, parameters.shift);
    if (by_ballots) {
      let peers = ballot_of_row(digit == likely);
      places[round] = seen + countOneBits(peers & ((1u << (thread % 32u)) - 1u));
      seen += countOneBits(peers);
    }
    if (!by_ballots | (digit != likely)) {
      places[round] = counter_in(atomicAdd(&stage[counter_word(digit)], 1u << counter_shift()));
    }
  }
  if (by_ballots & (thread % 32u == 0u)) {
    atomicAdd(&stage[counter_word(likely)], seen << counter_shift());
  }
}

// In each round the lanes of one digit find each other in its mask.
fn find_ranks() {
  let bit = 1u << (thread % 32u);
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    let digit = digit_in_round(k, parameters.shift);
    let mask = MASKS + thread / 32u * ROW_WORDS + digit;
    atomicOr(&stage[mask], bit);
    workgroupBarrier();
    let peers = atomicLoad(&stage[mask]);
    places[k] = counter_in(atomicLoad(&stage[counter_word(digit)])) + countOneBits(peers & (bit - 1u));
    workgroupBarrier();
    // Each lane takes back its own bit, since another may have set its bit of the next round already.
    atomicAnd(&stage[mask], ~bit);
    if ((peers & (bit - 1u)) == 0u) {
      atomicAdd(&stage[counter_word(digit)], countOneBits(peers) << counter_shift());
    }
  }
}

// From here on, thread d looks after digit d. This is the number of its items in the tile, once all are ranked.
fn count_of_digit() -> u32 {
  var pairs = 0u;
  for (var pair = 0u; pair < ROW_PAIRS; pair++) { // unrolled
    pairs += atomicLoad(&stage[pair * ROW_WORDS + thread % RADIX]);
  }
  return select(0u, (pairs & 0xffffu) + (pairs >> 16u), thread < RADIX);
}

var<workgroup> group_sums: array<u32, GROUPS>;

// The sum of `count` over the lesser digits. There must be a barrier between two calls.
fn sum_before_digit(count: u32) -> u32 {
  let sums = scan_counts(count);
  if (lane == 0u) {
    group_sums[group] = sums.y;
  }
  workgroupBarrier();
  var before = sums.x;
  for (var other = 0u; other + 1u < RADIX / LANES; other++) {
    before += select(0u, group_sums[other], other < group);
  }
  return before;
}

// Turns ranks into places, given the first place of this thread's digit.
fn find_places(start: u32) {
  if (thread < RADIX) {
    var next = start;
    for (var pair = 0u; pair < ROW_PAIRS; pair++) { // unrolled
      let counts = atomicLoad(&stage[pair * ROW_WORDS + thread]);
      atomicStore(&stage[pair * ROW_WORDS + thread], next * 0x10001u + (counts << 16u));
      next += (counts & 0xffffu) + (counts >> 16u);
    }
  }
  // Items past the end come after all others.
  if (thread < ROW_PAIRS) {
    atomicStore(&stage[thread * ROW_WORDS + NO_DIGIT], in_tile * 0x10001u);
  }
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    // The shift is passed twice, or a compiler would hold every digit in a register since ranking.
    let digit = digit_in_round(k, parameters.shift_again);
    places[k] += counter_in(atomicLoad(&stage[counter_word(digit)]));
  }
}
