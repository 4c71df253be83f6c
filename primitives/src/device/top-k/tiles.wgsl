// Cuts each row into spans, and writes the best `parameters.kept` entries of each in order. A span is a tile or less,
// which a team of threads sorts, or two sorted runs, of whose merge each workgroup fills a tile.

const TILE = THREADS * ITEMS;

var<private> row: u32;
// Where the tile's entries begin and end in the first run.
var<workgroup> cuts: array<u32, 2>;

fn runs_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, entry_at(row, a, true), entry_at(row, b, true));
}

fn work(workgroup: u32) {
  open_rows();
  let team = parameters.team;
  let member = thread % team;
  let job = (parameters.first_workgroup + workgroup) * (THREADS / team) + thread / team;
  let tile = job % parameters.tiles;
  let span = job / parameters.tiles % parameters.spans;
  row = job / parameters.tiles / parameters.spans;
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
    let middle = min(begin + parameters.span / 2u, end);
    if (thread < 2u) {
      cuts[thread] = runs_path(begin, middle, end, begin + skipped + thread * written);
    }
    workgroupBarrier();
    count = written;
    split = cuts[1] - cuts[0];
    begins = vec2u(cuts[0], middle + begin + skipped - cuts[0]);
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
