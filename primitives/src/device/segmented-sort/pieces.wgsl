// Sorts the short segments, and the pieces of the long ones.
//
// Threads take seats in one long row, ITEMS items to a seat. Segment s has the seats from its offset / ITEMS + s on,
// which are always enough and take no sums to find. A workgroup sorts the pieces whose first seat is in its window.
// The items before the first offset and after the last count as two more segments, which are only moved.

// What a workgroup sorts at once.
struct Batch {
  begin: u32,
  end: u32,
  longest: u32,
  // The end of the items that go to the spare vectors. Only the batch's first piece can.
  spare_end: u32,
  // Where the next batch starts, and the segment that has that seat.
  next_seat: u32,
  next_segment: u32,
}

// The first four of those as the threads gather them, with `begin` inverted.
var<workgroup> gathered: array<atomic<u32>, 4>;
var<workgroup> shared_batch: Batch;
var<workgroup> found_segment: atomic<u32>;

fn begin_of(segment: u32, count: u32) -> u32 {
  let offset = min(offset_at(min(segment - 1u, parameters.segments)), count);
  return select(select(offset, count, segment > parameters.segments + 1u), 0u, segment == 0u);
}

// The last segment whose first seat is not after `seat`.
fn segment_at(seat: u32, count: u32) -> u32 {
  var low = 0u;
  for (var stride = parameters.stride; stride > 0u; stride /= THREADS) {
    let segment = low + thread * stride;
    if (segment <= parameters.segments + 1u) {
      atomicMax(&found_segment, select(0u, segment, begin_of(segment, count) / ITEMS + segment <= seat));
    }
    workgroupBarrier();
    low = atomicLoad(&found_segment);
    workgroupBarrier();
  }
  return low;
}

fn list_piece(segment: vec2u, begin: u32) {
  if (LISTS) {
    atomicMax(&list[1], merges_for(segment.y - segment.x));
    // Offsets that fall can make more entries than there is room for.
    let word = 2u * HEADER + ENTRY * min(atomicAdd(&list[0], 1u), parameters.room);
    atomicStore(&list[word], segment.x);
    atomicStore(&list[word + 1u], segment.y);
    atomicStore(&list[word + 2u], begin);
  }
}

struct Piece {
  begin: u32,
  // 0 where this thread has nothing to sort.
  length: u32,
  member: u32,
}

// This thread's piece in the batch that starts at `first_seat`. The slots hold where the segments from `first` on begin.
fn take_piece(first: u32, first_seat: u32, end_seat: u32) -> Piece {
  let seat = first_seat + thread;
  var at = 0u;
  for (var level = 0u; level < SEARCH_STEPS; level++) { // unrolled
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
  let segment = vec2u(slots[at][0], max(slots[at][0], slots[at + 1u][0]));
  let seats_before = seat - (segment.x / ITEMS + first + at);
  let member = seats_before % SEATS;
  let begin = segment.x + min((seats_before - member) * ITEMS, segment.y - segment.x);
  let length = min(segment.y - begin, PIECE);
  let is_real = first + at - 1u < parameters.segments;
  let merges = select(0u, merges_for(segment.y - segment.x), is_real);
  let is_own = (member <= thread) & (seat - member < end_seat) & (length > 0u);
  let fits = (thread - member) * ITEMS + length <= PIECE;
  let is_wanted = select(HAS_OUTPUTS, HAS_SPARES, (merges & 1u) == 1u) & is_written(begin, length);
  if (is_own & fits & (member == 0u)) {
    if (is_wanted) {
      atomicMax(&gathered[0], ~begin);
      atomicMax(&gathered[1], begin + length);
      atomicMax(&gathered[2], select(1u, length, is_real));
    }
    if (merges > 0u) {
      atomicMax(&gathered[3], (merges & 1u) * (begin + length));
      list_piece(segment, begin);
    }
  }
  // A piece that does not fit reaches the last thread, which no other does.
  if (thread == SEATS) {
    shared_batch.next_seat = seat - select(member, 0u, fits);
    shared_batch.next_segment = first + at;
  }
  return Piece(begin, select(0u, length, is_own & fits & is_real & is_wanted), member);
}

fn taken(field: u32) -> u32 {
  return atomicExchange(&gathered[field], 0u);
}

fn work(workgroup: u32) {
  let count = count_items();
  var first_seat = workgroup * parameters.window;
  let end_seat = first_seat + parameters.window;
  var first = segment_at(first_seat, count);
  var bounds = vec2u(begin_of(first, count), begin_of(first + thread + 1u, count));
  while (first_seat < end_seat) {
    slots[thread + 1u][0] = bounds.y;
    if (thread == 0u) {
      slots[0][0] = bounds.x;
    }
    workgroupBarrier();
    let piece = take_piece(first, first_seat, end_seat);
    workgroupBarrier();
    if (thread == 0u) {
      shared_batch.begin = ~taken(0u);
      shared_batch.end = taken(1u);
      shared_batch.longest = taken(2u);
      shared_batch.spare_end = taken(3u);
    }
    let batch = workgroupUniformLoad(&shared_batch);
    first = batch.next_segment;
    first_seat = batch.next_seat;
    // These arrive while the batch is sorted.
    bounds = vec2u(begin_of(first, count), begin_of(first + thread + 1u, count));
    if (batch.longest > 0u) {
      let items = min(batch.end - batch.begin, PIECE);
      load_slots(vec4u(batch.begin), vec4u(), items);
      let start = min(piece.begin - batch.begin, items);
      if (COUNTS && batch.longest == items) {
        count_slots(items);
      } else {
        sort_slots(start, min(start + piece.length, items), piece.member, batch.longest);
      }
      let spared = min(max(batch.spare_end, batch.begin) - batch.begin, items);
      spare_write(batch.begin, 0u, spared);
      output_write(batch.begin, spared, items);
      workgroupBarrier();
    }
  }
}
