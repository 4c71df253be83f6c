// Kernel 1: segmented sort: pieces

struct pb_Parameters { written_from: u32, written_end: u32, p2: u32, p3: u32, segments: u32, window: u32, stride: u32, room: u32, p8: u32, p9: u32, p10: u32, p11: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> list: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
@group(0) @binding(3) var<storage, read_write> pb_chunk3: array<u32>;
@group(0) @binding(4) var<storage, read> pb_chunk4: array<u32>;
fn pb_span2_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span3_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span8_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk3[index] = u32(value); } }
fn pb_span9_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk4[min(index, arrayLength(&pb_chunk4) - 1u)]; }


// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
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
  { const level = 0u;
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
{ const level = 1u;
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
{ const level = 2u;
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
{ const level = 3u;
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
{ const level = 4u;
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
{ const level = 5u;
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
{ const level = 6u;
    let later = min(at + (1u << (SEARCH_STEPS - 1u - level)), THREADS - 1u);
    at = select(at, later, slots[later][0] / ITEMS + first + later <= seat);
  }
{ const level = 7u;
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
      {
        sort_slots(start, min(start + piece.length, items), piece.member, batch.longest);
      }
      let spared = min(max(batch.spare_end, batch.begin) - batch.begin, items);
      spare_write(batch.begin, 0u, spared);
      output_write(batch.begin, spared, items);
      workgroupBarrier();
    }
  }
}

const SEARCH_STEPS = 8u;
const LISTS = true;
const HAS_OUTPUTS = true;
const HAS_SPARES = true;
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
  var loaded: array<array<u32, 1>, ITEMS>;
  { const k = 0u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 1u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 2u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 3u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 4u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 5u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 6u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 7u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 8u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 9u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 10u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 11u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 12u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 13u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
{ const k = 14u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    
    loaded[k] = slot_at(place + shift);
  }
  { const k = 0u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 1u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 2u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 3u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 4u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 5u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 6u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 7u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 8u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 9u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 10u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 11u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 12u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 13u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 14u;
    slots[k * THREADS + thread] = loaded[k];
  }
  workgroupBarrier();
}

// Writes the slots from `first` to `end`, where slot 0 belongs at `position`. A dispatch has one chunk of the output.
fn spare_write(position: u32, first: u32, end: u32) {
  let origin = position - parameters.written_from;
  let least = max(first, max(parameters.written_from, position) - position);
  let most = min(end, max(parameters.written_end, position) - position);
  let count = max(most, least) - least;
  if (count > 0u) {
    var sorted: array<array<u32, 1>, ITEMS>;
    { const k = 0u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 1u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 2u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 3u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 4u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 5u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 6u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 7u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 8u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 9u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 10u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 11u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 12u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 13u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 14u;
      sorted[k] = slots[k * THREADS + thread];
    }
    { const k = 0u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 1u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 2u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 3u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 4u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 5u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 6u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 7u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 8u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 9u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 10u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 11u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 12u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 13u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 14u;
      if (k * THREADS + thread - least < count) {
        spare_store(sorted[k], origin + k * THREADS + thread);
      }
    }
  }
}

fn offset_at(index: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span9_load4((parameters.p9 * 1u) + index * 1u + 0u));
  let limit = u32(max(v0, 0));
  return select(min(limit - min(limit, parameters.p10), parameters.count), 0u, parameters.p11 != 0u);
}
fn count_items() -> u32 { return parameters.count; }
const ITEMS = 15u;
// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<array<u32, 1>, THREADS * ITEMS + ITEMS>;
// The unused slots between two runs.
var<private> gap: u32;

fn slots_precedes(b: u32, a: u32) -> bool {
  return slot_precedes(true, slots[b + gap], slots[a]);
}

fn put_slots(own: array<array<u32, 1>, ITEMS>, first: u32, end: u32) {
  if (first < end) {
    { const k = 0u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 1u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 2u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 3u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 4u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 5u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 6u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 7u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 8u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 9u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 10u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 11u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 12u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 13u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 14u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
  }
  workgroupBarrier();
}

// Merges two runs into the places from `begin` to `end`, as if they met at `middle`. They lie `shifts` further on. This
// thread fills ITEMS places from `first`, and the next thread those after.
fn merge_shifted(begin: u32, middle: u32, end: u32, first: u32, shifts: vec2u) {
  let merges = (begin < middle) & (middle < end) & (first < end);
  let shift = select(shifts.y, shifts.x, begin < middle);
  let moves = merges | ((first < end) & (shift != 0u));
  var merged: array<array<u32, 1>, ITEMS>;
  var a = 0u;
  if (merges) {
    let ends = vec2u(middle, end) + shifts;
    gap = shifts.y - shift;
    a = slots_path(begin + shift, ends.x, end + shift, first + shift);
    
    var b = ends.x + first + shifts.y - a;
    var of_a = slots[a];
    var of_b = slots[b];
    { const k = 0u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 1u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 2u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 3u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 4u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 5u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 6u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 7u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 8u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 9u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 10u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 11u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 12u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 13u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 14u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
  } else if (moves) {
    { const k = 0u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 1u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 2u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 3u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 4u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 5u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 6u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 7u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 8u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 9u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 10u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 11u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 12u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 13u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 14u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
  }
  workgroupBarrier();
  
  put_slots(merged, first, select(0u, end, moves));
}

fn merge_slots(begin: u32, middle: u32, end: u32, first: u32) {
  merge_shifted(begin, middle, end, first, vec2u());
}

// Consecutive threads sort the slots from `begin` to `end`, and this is the `member`-th of them. No range is longer than
// `longest`, which is the same for all. Each thread sorts its own by odd-even transposition, and then runs merge in pairs.
fn sort_slots(begin: u32, end: u32, member: u32, longest: u32) {
  let first = min(begin + member * ITEMS, THREADS * ITEMS);
  var own: array<array<u32, 1>, ITEMS>;
  { const k = 0u;
    own[k] = slots[first + k];
  }
{ const k = 1u;
    own[k] = slots[first + k];
  }
{ const k = 2u;
    own[k] = slots[first + k];
  }
{ const k = 3u;
    own[k] = slots[first + k];
  }
{ const k = 4u;
    own[k] = slots[first + k];
  }
{ const k = 5u;
    own[k] = slots[first + k];
  }
{ const k = 6u;
    own[k] = slots[first + k];
  }
{ const k = 7u;
    own[k] = slots[first + k];
  }
{ const k = 8u;
    own[k] = slots[first + k];
  }
{ const k = 9u;
    own[k] = slots[first + k];
  }
{ const k = 10u;
    own[k] = slots[first + k];
  }
{ const k = 11u;
    own[k] = slots[first + k];
  }
{ const k = 12u;
    own[k] = slots[first + k];
  }
{ const k = 13u;
    own[k] = slots[first + k];
  }
{ const k = 14u;
    own[k] = slots[first + k];
  }
  for (var sweep = 0u; sweep < ITEMS; sweep += 2u) {
    { const parity = 0u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 3u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 4u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 5u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 6u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
{ const parity = 1u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 3u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 4u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 5u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 6u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
  }
  if (PACKED) {
    workgroupBarrier();
  }
  put_slots(own, first, end);
  for (var level = 0u; level < LEVELS; level++) {
    let run = ITEMS << level;
    if (run >= longest) {
      break;
    }
    let pair = begin + (member >> (level + 1u)) * 2u * run;
    merge_slots(pair, min(pair + run, end), min(pair + 2u * run, end), first);
  }
}

// Writes the slots from `first` to `end`, where slot 0 belongs at `position`. A dispatch has one chunk of the output.
fn output_write(position: u32, first: u32, end: u32) {
  let origin = position - parameters.written_from;
  let least = max(first, max(parameters.written_from, position) - position);
  let most = min(end, max(parameters.written_end, position) - position);
  let count = max(most, least) - least;
  if (count > 0u) {
    var sorted: array<array<u32, 1>, ITEMS>;
    { const k = 0u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 1u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 2u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 3u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 4u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 5u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 6u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 7u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 8u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 9u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 10u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 11u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 12u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 13u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 14u;
      sorted[k] = slots[k * THREADS + thread];
    }
    { const k = 0u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 1u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 2u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 3u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 4u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 5u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 6u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 7u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 8u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 9u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 10u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 11u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 12u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 13u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 14u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
  }
}

fn spare_store(slot: array<u32, 1>, position: u32) {
  if ((1u & 1u) != 0u) {
    var value = u32(slot[0]);
    pb_span8_store4((parameters.p8 * 1u) + position * 1u + 0u, value);
  }
}
const GUARDS = false;
const PACKED = true;
const LEVELS = 8u;

fn either(a: array<u32, 1>, b: array<u32, 1>, takes_b: bool) -> array<u32, 1> { return array<u32, 1>(select(a[0], b[0], takes_b)); }
// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `slots_precedes(b, a)` compares an item of the second run with one of the first, by index.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn slots_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var left = min(position, middle) - low;
  for (var halving = 0u; halving < 32u; halving++) {
    if (left == 0u) {
      break;
    }
    let a = low + left / 2u;
    low = select(low + left - left / 2u, low, slots_precedes(middle + position - 1u - a, a));
    left /= 2u;
  }
  return low;
}



// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

fn key_at(index: u32) -> array<u32, 1> {

  var slot = array<u32, 1>(); slot[0] = pb_span2_load4((parameters.p2 * 1u) + index * 1u + 0u); return slot;
}
fn slot_at(index: u32) -> array<u32, 1> { var slot = key_at(index);  return slot; }
fn slot_precedes(real: bool, a: array<u32, 1>, b: array<u32, 1>) -> bool { return real & pb_u32_less(bitcast<u32>(a[0]),bitcast<u32>(b[0])); }
fn output_store(slot: array<u32, 1>, position: u32) {
  if ((1u & 1u) != 0u) {
    var value = u32(slot[0]);
    pb_span3_store4((parameters.p3 * 1u) + position * 1u + 0u, value);
  }
}
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}

// Kernel 2: segmented sort: merge

struct pb_Parameters { written_from: u32, written_end: u32, p2: u32, p3: u32, later: u32, header: u32, room: u32, workgroups: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> list: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span2_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span3_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }


// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// Merges the sorted runs of the long segments, four into one. A segment that needs m merges takes part in the last m
// dispatches. So all move in one direction, and end in the output.

var<workgroup> shared_pieces: u32;

fn keys_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, key_at(a), key_at(b));
}

fn run_key(index: u32, real: bool) -> array<u32, 1> {
  return key_at(index);
}

fn precedes_if(real: bool, a: array<u32, 1>, b: array<u32, 1>) -> bool {
  return slot_precedes(real, a, b);
}

fn search(entry: u32, side: u32) -> Share {
  let word = 2u * HEADER + ENTRY * entry;
  let segment = vec2u(atomicLoad(&list[word]), atomicLoad(&list[word + 1u]));
  let position = atomicLoad(&list[word + 2u]);
  let merges = merges_for(segment.y - segment.x);
  var found = vec4u();
  if (merges > parameters.later && is_written(position, PIECE)) {
    let run = PIECE << (2u * (merges - 1u - parameters.later));
    let begin = segment.x + (position - segment.x) / run / 4u * 4u * run;
    let ends = begin + min(vec4u(1u, 2u, 3u, 4u) * run, vec4u(segment.y - begin));
    let sought = position + side * PIECE;
    found = ends;
    if (sought < ends.w) {
      // Two runs take half the steps.
      if (ends.y == ends.w) {
        found.x = keys_path(begin, ends.x, ends.y, sought);
        found.y = ends.x + sought - found.x;
      } else {
        found = split_four(vec4u(begin, ends.xyz), ends, sought);
      }
    }
  }
  return Share(found, found, position);
}

fn merge_share(share: Share) {
  let counts = share.ends - share.begins;
  let count = counts.x + counts.y + counts.z + counts.w;
  // Offsets that fall can leave runs unsorted, whose shares do not fit.
  if (count > 0u && all(counts <= vec4u(PIECE))) {
    let starts = vec4u(0u, counts.x, counts.x + counts.y, count - counts.w);
    load_slots(share.begins, starts, count);
    merge_four(starts, count, vec4u());
    output_write(share.position, 0u, count);
  }
}

// The first dispatch reads the first header and copies it. The others read the copy, and clear the first.
fn read_header(workgroup: u32) -> u32 {
  let header = vec2u(atomicLoad(&list[parameters.header]), atomicLoad(&list[parameters.header + 1u]));
  if (workgroup == 0u) {
    let copy = select(vec2u(), header, parameters.header == 0u);
    atomicStore(&list[HEADER - parameters.header], copy.x);
    atomicStore(&list[HEADER - parameters.header + 1u], copy.y);
  }
  return select(0u, min(header.x, parameters.room), header.y > parameters.later);
}

fn work(workgroup: u32) {
  if (thread == 0u) {
    shared_pieces = read_header(workgroup);
  }
  let pieces = workgroupUniformLoad(&shared_pieces);
  merge_tiles(workgroup, pieces, parameters.workgroups);
}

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
  var loaded: array<array<u32, 1>, ITEMS>;
  { const k = 0u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 1u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 2u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 3u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 4u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 5u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 6u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 7u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 8u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 9u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 10u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 11u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 12u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 13u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
{ const k = 14u;
    let place = min(k * THREADS + thread, count - 1u);
    var shift = shifts.x;
    if (MERGES) {
      shift = select(shift, shifts.y, place >= starts.y);
      shift = select(shift, select(shifts.z, shifts.w, place >= starts.w), place >= starts.z);
    }
    loaded[k] = slot_at(place + shift);
  }
  { const k = 0u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 1u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 2u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 3u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 4u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 5u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 6u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 7u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 8u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 9u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 10u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 11u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 12u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 13u;
    slots[k * THREADS + thread] = loaded[k];
  }
{ const k = 14u;
    slots[k * THREADS + thread] = loaded[k];
  }
  workgroupBarrier();
}

// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `keys_precedes(b, a)` compares an item of the second run with one of the first, by index.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn keys_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var left = min(position, middle) - low;
  for (var halving = 0u; halving < 32u; halving++) {
    if (left == 0u) {
      break;
    }
    let a = low + left / 2u;
    low = select(low + left - left / 2u, low, keys_precedes(middle + position - 1u - a, a));
    left /= 2u;
  }
  return low;
}

// A workgroup merges tiles of four runs in turn. The algorithm has `search(tile, side)`, which finds where the tile's items
// begin in each run, or with side 1 where they end, and `merge_share(share)`.

struct Share {
  begins: vec4u,
  ends: vec4u,
  // In the output.
  position: u32,
}

var<workgroup> shared_share: Share;

// Two threads search for each tile, and the searches of many tiles wait for memory together.
fn merge_tiles(first_tile: u32, tiles: u32, step: u32) {
  for (var first = first_tile; first < tiles; first += THREADS / 2u * step) {
    let turns = min((tiles - first + step - 1u) / step, THREADS / 2u);
    var found: Share;
    if (thread / 2u < turns) {
      found = search(first + thread / 2u * step, thread & 1u);
    }
    for (var turn = 0u; turn < turns; turn++) {
      if (thread == 2u * turn) {
        shared_share.begins = found.begins;
        shared_share.position = found.position;
      } else if (thread == 2u * turn + 1u) {
        shared_share.ends = found.ends;
      }
      let share = workgroupUniformLoad(&shared_share);
      merge_share(share);
    }
  }
}

const ITEMS = 15u;
const MERGES = true;
// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<array<u32, 1>, THREADS * ITEMS + ITEMS>;
// The unused slots between two runs.
var<private> gap: u32;

fn slots_precedes(b: u32, a: u32) -> bool {
  return slot_precedes(true, slots[b + gap], slots[a]);
}

fn put_slots(own: array<array<u32, 1>, ITEMS>, first: u32, end: u32) {
  if (first < end) {
    { const k = 0u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 1u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 2u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 3u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 4u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 5u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 6u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 7u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 8u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 9u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 10u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 11u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 12u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 13u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 14u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
  }
  workgroupBarrier();
}

// Merges two runs into the places from `begin` to `end`, as if they met at `middle`. They lie `shifts` further on. This
// thread fills ITEMS places from `first`, and the next thread those after.
fn merge_shifted(begin: u32, middle: u32, end: u32, first: u32, shifts: vec2u) {
  let merges = (begin < middle) & (middle < end) & (first < end);
  let shift = select(shifts.y, shifts.x, begin < middle);
  let moves = merges | ((first < end) & (shift != 0u));
  var merged: array<array<u32, 1>, ITEMS>;
  var a = 0u;
  if (merges) {
    let ends = vec2u(middle, end) + shifts;
    gap = shifts.y - shift;
    a = slots_path(begin + shift, ends.x, end + shift, first + shift);
    
    var b = ends.x + first + shifts.y - a;
    var of_a = slots[a];
    var of_b = slots[b];
    { const k = 0u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 1u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 2u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 3u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 4u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 5u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 6u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 7u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 8u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 9u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 10u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 11u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 12u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 13u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 14u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
  } else if (moves) {
    { const k = 0u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 1u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 2u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 3u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 4u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 5u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 6u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 7u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 8u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 9u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 10u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 11u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 12u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 13u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 14u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
  }
  workgroupBarrier();
  
  put_slots(merged, first, select(0u, end, moves));
}

// Writes the slots from `first` to `end`, where slot 0 belongs at `position`. A dispatch has one chunk of the output.
fn output_write(position: u32, first: u32, end: u32) {
  let origin = position - parameters.written_from;
  let least = max(first, max(parameters.written_from, position) - position);
  let most = min(end, max(parameters.written_end, position) - position);
  let count = max(most, least) - least;
  if (count > 0u) {
    var sorted: array<array<u32, 1>, ITEMS>;
    { const k = 0u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 1u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 2u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 3u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 4u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 5u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 6u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 7u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 8u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 9u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 10u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 11u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 12u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 13u;
      sorted[k] = slots[k * THREADS + thread];
    }
{ const k = 14u;
      sorted[k] = slots[k * THREADS + thread];
    }
    { const k = 0u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 1u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 2u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 3u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 4u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 5u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 6u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 7u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 8u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 9u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 10u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 11u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 12u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 13u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
{ const k = 14u;
      if (k * THREADS + thread - least < count) {
        output_store(sorted[k], origin + k * THREADS + thread);
      }
    }
  }
}

// The stable merge of four sorted runs.

// Where each run goes on, once their merge has filled the places from `begins.x` up to `position`. With `left` places to
// fill, the least of the runs' items at `stride` is among them, and so are those before it.
fn split_four(begins: vec4u, ends: vec4u, position: u32) -> vec4u {
  var next = begins;
  var left = position - next.x;
  while (left > 0u) {
    let stride = 1u << pb_highest_bit((left + 3u) / 4u);
    let at = next + stride - 1u;
    let real = at < ends;
    var a = run_key(at.x, real.x);
    let b = run_key(at.y, real.y);
    var c = run_key(at.z, real.z);
    let d = run_key(at.w, real.w);
    var least = vec2u(0u, 2u);
    if (precedes_if(real.x & real.y, b, a) | !real.x) {
      a = b;
      least.x = 1u;
    }
    if (precedes_if(real.z & real.w, d, c) | !real.z) {
      c = d;
      least.y = 3u;
    }
    let takes_c = precedes_if(any(real.xy) & any(real.zw), c, a) | !any(real.xy);
    next += stride * vec4u(vec4u(0u, 1u, 2u, 3u) == vec4u(select(least.x, least.y, takes_c)));
    left -= stride;
  }
  return next;
}

// Merges the slots of the runs that start at `starts` and lie `shifts` further on. The threads that the first two do not
// need merge the other two, so `count` must leave one thread spare.
fn merge_four(starts: vec4u, count: u32, shifts: vec4u) {
  let first = min(thread, THREADS - 1u) * ITEMS;
  let unused = (starts.z + ITEMS - 1u) / ITEMS * ITEMS - starts.z;
  let is_early = first < starts.z;
  let runs = select(vec3u(starts.zw, count) + unused, starts.xyz, is_early);
  merge_shifted(runs.x, runs.y, runs.z, first, select(shifts.zw - unused, shifts.xy, is_early));
  merge_shifted(0u, starts.z, count, first, vec2u(0u, unused));
}

const GUARDS = false;
const PACKED = true;

fn either(a: array<u32, 1>, b: array<u32, 1>, takes_b: bool) -> array<u32, 1> { return array<u32, 1>(select(a[0], b[0], takes_b)); }
// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `slots_precedes(b, a)` compares an item of the second run with one of the first, by index.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn slots_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var left = min(position, middle) - low;
  for (var halving = 0u; halving < 32u; halving++) {
    if (left == 0u) {
      break;
    }
    let a = low + left / 2u;
    low = select(low + left - left / 2u, low, slots_precedes(middle + position - 1u - a, a));
    left /= 2u;
  }
  return low;
}



// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

fn key_at(index: u32) -> array<u32, 1> {

  var slot = array<u32, 1>(); slot[0] = pb_span2_load4((parameters.p2 * 1u) + index * 1u + 0u); return slot;
}
fn slot_at(index: u32) -> array<u32, 1> { var slot = key_at(index);  return slot; }
fn slot_precedes(real: bool, a: array<u32, 1>, b: array<u32, 1>) -> bool { return real & pb_u32_less(bitcast<u32>(a[0]),bitcast<u32>(b[0])); }
fn output_store(slot: array<u32, 1>, position: u32) {
  if ((1u & 1u) != 0u) {
    var value = u32(slot[0]);
    pb_span3_store4((parameters.p3 * 1u) + position * 1u + 0u, value);
  }
}
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
