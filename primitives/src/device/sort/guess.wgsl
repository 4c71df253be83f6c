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
// The lanes of each row that have its likely digit in the first round, summed over the rows.
var<workgroup> crowding: atomic<u32>;

fn round_of(turn: u32) -> u32 {
  return select(turn, ITEMS - 1u - turn, GUESSES_WRONG);
}

// Equal digits queue at their cell. So `by_ballots` counts the likely one in registers, and sends its lanes to spare
// words of their own.
fn guess_ranks(by_ballots: bool, likely: u32) {
  // Where all lanes add the same, NVIDIA's compiler puts a branch before every atomic.
  let one = (1u << RANK) + (thread & parameters.zero);
  var seen = 0u;
  var flaws = 0u;
  // A batch takes its numbers before it swaps any, so that the atomics overlap.
  for (var batch = 0u; batch < BATCHES; batch++) { // unrolled
    var cells: array<u32, BATCH>;
    var ranks: array<u32, BATCH>;
    for (var k = 0u; k < BATCH; k++) { // unrolled
      if (batch * BATCH + k < ITEMS) {
        let digit = digit_of(keys_items[round_of(batch * BATCH + k)], u32(by_ballots));
        cells[k] = select(cell_of(digit), CELLS + thread, by_ballots & (digit == likely));
        ranks[k] = atomicAdd(&stage[cells[k]], one) >> RANK;
      }
    }
    for (var k = 0u; k < BATCH; k++) { // unrolled
      if (batch * BATCH + k < ITEMS) {
        let round = round_of(batch * BATCH + k);
        let link = (ranks[k] + 1u) * ((1u << RANK) + 1u) + ((round * 32u + thread % 32u) << INDEX);
        flaws |= link - 1u - atomicExchange(&stage[cells[k]], link);
        if (by_ballots) {
          let peers = ballot_of_row(cells[k] >= CELLS);
          ranks[k] = select(ranks[k], seen + countOneBits(peers & ((1u << (thread % 32u)) - 1u)), cells[k] >= CELLS);
          seen += countOneBits(peers);
        }
        add_to_place(round, ranks[k]);
      }
    }
  }
  if (by_ballots & (thread % 32u == 0u)) {
    atomicStore(&stage[cell_of(likely)], seen);
  }
  if ((flaws & (COUNT | LATER_INDEX)) != 0u) {
    atomicStore(&flawed, 1u);
  }
}

// Of four lanes' first digits, the one that most lanes of the row have.
fn likely_digit() -> u32 {
  let digit = digit_of(keys_items[0], 0u);
  var best = 0u;
  for (var k = 0u; k < SAMPLES; k++) { // unrolled
    let sample = of_lane(digit, k * 32u / SAMPLES);
    best = max(best, countOneBits(ballot_of_row(digit == sample)) * RADIX + sample);
  }
  if (thread % 32u == 0u) {
    atomicAdd(&crowding, best / RADIX);
  }
  return best % RADIX;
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

fn guess_and_prove(tile: u32) {
  if (BALLOTS) {
    let likely = likely_digit();
    if (uniform_crowding() >= 6u * ROWS) {
      guess_ranks(true, likely);
    } else {
      guess_ranks(false, 0u);
    }
  } else {
    guess_ranks(false, 0u);
  }
  if (uniform_flawed() != 0u) {
    mend_ranks(tile);
  }
}
