// Equal digits queue at their cell when they are ranked. A sample of the tile tells whether that is likely, and which
// way of ranking avoids it.
const ONE_BY_ONE = 0u;
// Many items have one digit, which is counted in registers.
const BY_LIKELY = 1u;
// Neighbours mostly have equal digits, and one lane speaks for each run.
const BY_RUNS = 2u;
// All items of the tile have one digit, and so keep their order.
const ALIKE = 3u;
// So do all keys of the sort.
const UNMOVED = 4u;

// The count of the sample's commonest digit, times RADIX, plus that digit.
var<workgroup> crowding: atomic<u32>;
// Not 0 if the tile's digits differ. With ballots, it may count the runs in the sample.
var<workgroup> variety: atomic<u32>;
var<private> likely: u32;
// Stands in for ballots: for each row and round, the lanes that have the likely digit.
var<workgroup> likely_lanes: array<u32, THREADS>;

fn ends_of_runs(digit: u32) -> u32 {
  return ballot_of_row(digit != of_lane(digit, (thread + 1u) % 32u)) | 0x80000000u;
}

// Each thread has a bit for each round, and lane r gathers those of round r.
fn find_likely_lanes() {
  var rounds = 0u;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    rounds |= u32(digit_of(keys_items[k], 5u) == likely) << k;
  }
  likely_lanes[thread] = rounds;
  workgroupBarrier();
  var lanes = 0u;
  for (var other = 0u; other < 32u; other++) {
    lanes |= ((likely_lanes[thread / 32u * 32u + other] >> (thread % 32u)) & 1u) << other;
  }
  workgroupBarrier();
  likely_lanes[thread] = lanes;
  workgroupBarrier();
}

// `has_all` says that all keys have this thread's digit. The sample is the first round. `offsets` is not in use yet.
fn choose_way(has_all: bool) -> u32 {
  let digit = digit_of(keys_items[0], 0u);
  var seen = 0u;
  if (GUESSES) {
    seen = atomicAdd(&offsets[digit], 1u) + 1u;
  }
  if (has_all | (seen % 16u == 15u)) {
    atomicMax(&crowding, select(seen * RADIX + digit, 0xffffffffu, has_all));
  }
  let commonest = uniform_crowding();
  let crowd = commonest / RADIX + 1u;
  likely = commonest % RADIX;
  var way = select(u32(16u * crowd >= 3u * THREADS), UNMOVED, commonest == 0xffffffffu);
  if (COPIES && GUESSES && crowd == THREADS) {
    var differing = 0u;
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
    if (differing != 0u) {
      atomicStore(&variety, 1u);
    }
    way = select(way, ALIKE, uniform_variety() == 0u);
  } else if (BALLOTS && crowd > 1u && 3u * crowd < 2u * THREADS) {
    let ends = ends_of_runs(digit);
    if (thread % 32u == 0u) {
      atomicAdd(&variety, countOneBits(ends));
    }
    way = select(way, BY_RUNS, uniform_variety() <= 6u * ROWS);
  }
  return way;
}
