// What both kernels share. A segment of more than PIECE items is long, and is sorted in pieces that are then merged.

// A merge of four runs needs a spare thread.
const SEATS = THREADS - 1u;
const PIECE = SEATS * ITEMS;

// The list of the pieces of long segments has two headers, so that a dispatch can clear one for the next call while it
// reads the other. A header has the number of pieces, and the most merges that any of them needs.
const HEADER = 2u;
// An entry has where its segment begins and ends, and where the piece begins.
const ENTRY = 3u;

fn merges_for(length: u32) -> u32 {
  let more_pieces = (max(length, 1u) - 1u) / PIECE;
  return select(pb_highest_bit(more_pieces) / 2u + 1u, 0u, more_pieces == 0u);
}

// Whether any of these positions lies in the chunk that the dispatch writes.
fn is_written(begin: u32, length: u32) -> bool {
  return (begin < parameters.written_end) & (begin + length > parameters.written_from);
}

// Loads `count` items from up to four ranges, each of which begins at an index and starts at a slot.
fn load_slots(begins: vec4u, starts: vec4u, count: u32) {
  let shifts = begins - starts;
  var loaded: array<Slot, ITEMS>;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    slots[k * THREADS + thread] = loaded[k];
  }
  workgroupBarrier();
}
