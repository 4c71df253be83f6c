// Cuts each row into spans, and writes the best `parameters.kept` entries of each in order. A span is a tile or less,
// which a team of threads sorts, or two sorted runs, of whose merge each workgroup fills a tile.

const TILE = THREADS * ITEMS;

// Where the tile's entries begin and end in the first run.
var<workgroup> cuts: array<atomic<u32>, 2>;

// Finds two points of the merge path. A binary search would wait for memory at each halving, so PROBES threads share each.
fn find_cuts(row: u32, begin: u32, middle: u32, end: u32, first: u32, count: u32) {
  let side = thread & 1u;
  let position = first + side * count;
  let high = min(position, middle);
  if (thread < 2u) {
    atomicStore(&cuts[side], position - min(position - begin, end - middle));
  }
  for (var step = parameters.step; step > 0u; step /= PROBES) {
    workgroupBarrier();
    let a = atomicLoad(&cuts[side]) + (thread / 2u + 1u) * step - 1u;
    workgroupBarrier();
    if (thread < 2u * PROBES && a < high) {
      if (!slot_precedes(true, entry_at(row, middle + position - 1u - a, true), entry_at(row, a, true))) {
        atomicMax(&cuts[side], a + 1u);
      }
    }
  }
  workgroupBarrier();
}

fn work(workgroup: u32) {
  open_rows();
  let team = parameters.team;
  let member = thread % team;
  let job = (parameters.first_workgroup + workgroup) * (THREADS / team) + thread / team;
  let tile = job % parameters.tiles;
  let span = job / parameters.tiles % parameters.spans;
  let row = job / parameters.tiles / parameters.spans;
  let begin = span * parameters.span;
  let is_busy = (row < parameters.rows) & (thread - member + team <= THREADS);
  let end = select(begin, min(begin + parameters.span, parameters.length), is_busy);
  let kept = min(end - begin, parameters.kept);
  let skipped = min(tile * TILE, kept);
  let written = min(kept - skipped, TILE);

  // The team's first `split` slots come from `begins.x` on, and the others from `begins.y`.
  var count = end - begin;
  var split = count;
  var begins = vec2u(begin);
  if (MERGES) {
    let middle = min(begin + parameters.run, end);
    find_cuts(row, begin, middle, end, begin + skipped, written);
    let cut = atomicLoad(&cuts[0]);
    count = written;
    split = atomicLoad(&cuts[1]) - cut;
    begins = vec2u(cut, middle + begin + skipped - cut);
  }

  let base = (thread - member) * ITEMS;
  var loaded: array<Slot, ITEMS>;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    let place = k * team + member;
    var column = begins.x + place;
    if (MERGES) {
      column = select(column, begins.y + place - split, place >= split);
    }
    loaded[k] = entry_at(row, column, place < count);
  }
  if (is_busy) {
    for (var k = 0u; k < ITEMS; k++) { // unrolled
      slots[base + k * team + member] = loaded[k];
    }
  }
  workgroupBarrier();
  if (MERGES) {
    merge_slots(0u, split, count, thread * ITEMS);
  } else {
    sort_slots(base, base + count, member, team * ITEMS);
  }

  let first = row * parameters.stride + span * parameters.kept + skipped;
  for (var place = member; place < written; place += team) {
    put(first + place, slots[base + place]);
  }
}
