// Guesses ranks, and proves them.
//
// An item takes a number from the top bits of its cell. That is its rank if a row runs in step and colliding atomics
// are served in the order of its lanes, but WGSL promises neither. So the item then swaps its index and its number plus
// one into the cell, and must get back its own number and no later index. The swaps of a cell are a chain in whatever
// order they come. If every link holds, the numbers count up from 0 as the indices rise, which makes them the ranks.
const INDEX = 11u;
const RANK = 22u;
const LATER_INDEX = 1u << 21u;

var<workgroup> flawed: atomic<u32>;

fn round_of(turn: u32) -> u32 {
  return select(turn, ITEMS - 1u - turn, GUESSES_WRONG);
}

// An item between its two atomics. With runs, `before` counts the earlier lanes of its run, and `last` ends that.
struct Turn {
  cell: u32,
  number: u32,
  before: u32,
  last: u32,
}

var<private> flaws: u32;
var<private> likely_count: u32;

// The last lane of a run takes numbers for all of it. Lanes that need none go to spare words of their own.
fn take_number(digit: u32, way: u32) -> Turn {
  let own = thread % 32u;
  var turn = Turn(select(cell_of(digit), CELLS + thread, (way == BY_LIKELY) & (digit == likely)), 0u, 0u, own);
  if (BALLOTS && way == BY_RUNS) {
    let ends = ends_of_runs(digit);
    turn.before = own - pb_highest_bit((ends * 2u + 1u) & ((2u << own) - 1u));
    turn.last += pb_lowest_bit(ends >> own);
    turn.cell = select(CELLS + thread, turn.cell, turn.last == own);
  }
  // Where all lanes add the same, NVIDIA's compiler puts a branch before every atomic.
  turn.number = atomicAdd(&stage[turn.cell], ((turn.before + 1u) << RANK) + (thread & parameters.zero)) >> RANK;
  return turn;
}

// Gives the item's rank.
fn swap_link(turn: Turn, round: u32, way: u32) -> u32 {
  let link = (turn.number + turn.before + 1u) * ((1u << RANK) + 1u) + ((round * 32u + thread % 32u) << INDEX);
  flaws |= link - turn.before - 1u - atomicExchange(&stage[turn.cell], link);
  var rank = turn.number;
  if (BALLOTS && way == BY_RUNS) {
    rank = of_lane(turn.number, turn.last) + turn.before;
  }
  if (HOT && way == BY_LIKELY) {
    var peers = ballot_of_row(turn.cell >= CELLS);
    if (!BALLOTS) {
      peers = likely_lanes[thread / 32u * 32u + round];
    }
    rank = select(rank, likely_count + countOneBits(peers & ((1u << (thread % 32u)) - 1u)), turn.cell >= CELLS);
    likely_count += countOneBits(peers);
  }
  return rank;
}

fn guess_ranks(way: u32) {
  // A batch takes its numbers before it swaps any, so that the atomics overlap.
  for (var batch = 0u; batch < BATCHES; batch++) { // unrolled
    var turns: array<Turn, BATCH>;
    for (var k = 0u; k < BATCH; k++) { // unrolled
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
    for (var k = 0u; k < BATCH; k++) { // unrolled
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
  }
  if ((way == BY_LIKELY) & (thread % 32u == 0u)) {
    atomicStore(&stage[cell_of(likely)], likely_count);
  }
  if ((flaws & (COUNT | LATER_INDEX)) != 0u) {
    atomicStore(&flawed, 1u);
  }
}

// Sure ranks, after a wrong guess. Slow but small, since it seldom runs: the loop stays rolled, and so loads its keys again.
fn mend_ranks(tile: u32) {
  for (var word = thread; word < RANKING_WORDS; word += THREADS) {
    atomicStore(&stage[word], 0u);
  }
  places = array<u32, PLACE_WORDS>();
  workgroupBarrier();
  for (var round = 0u; round < afresh(ITEMS, 1u); round++) {
    let item = first_in_tile() + round * 32u;
    let digit = digit_of(keys_load(tile * TILE + item, item < in_tile), 0u);
    let rank = rank_of(select(parameters.mask, digit, item < in_tile));
    for (var w = 0u; w < PLACE_WORDS; w++) { // unrolled
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
  }
  gather_counts();
}

fn guess_and_prove(tile: u32, way: u32) {
  if (BALLOTS && way == BY_RUNS) {
    guess_ranks(BY_RUNS);
  } else if (HOT && way == BY_LIKELY) {
    if (!BALLOTS) {
      find_likely_lanes();
    }
    guess_ranks(BY_LIKELY);
  } else {
    guess_ranks(ONE_BY_ONE);
  }
  if (uniform_flawed() != 0u) {
    mend_ranks(tile);
  }
}
