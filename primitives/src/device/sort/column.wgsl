// An array whose items pass through the stage, one window and one word at a time. They come out in the tile's order, so
// that each digit's run is written in one piece.

// This thread's items of the input, and those of its places in the present window.
var<private> column_items: array<array<u32, column_WORDS>, ITEMS>;
var<private> column_sorted: array<array<u32, column_WORDS>, ROUNDS>;

fn column_get(tile: u32) {
  let first = afresh(first_in_tile(), column_SALT);
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    column_items[k] = column_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
}

fn column_put(window: u32, word: u32) {
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    let place = place_in(k, (column_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], column_items[k][word]);
  }
}

// Word 0 must have been put.
fn column_exchange(window: u32) {
  for (var w = 0u; w < column_WORDS; w++) { // unrolled
    if (w > 0u) {
      column_put(window, w);
    }
    workgroupBarrier();
    for (var r = 0u; r < ROUNDS; r++) { // unrolled
      column_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
  }
}

// An output of several chunks takes a dispatch for each. This one has `parameters.room` positions.
fn column_is_wanted(place: u32, position: u32) -> bool {
  return (place < in_tile) & (!CLIPS | (position < parameters.room)) & column_is_written();
}

fn column_write_rounds(window: u32, is_checked: bool) {
  let first = afresh(thread, column_SALT + u32(is_checked));
  for (var r = 0u; r < ROUNDS; r++) { // unrolled
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[column_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | column_is_wanted(place, position))) {
      column_write(column_sorted[r], position);
    }
  }
}

// A branch for each item would make its loads wait for those of the item before.
fn column_write_window(window: u32) {
  if (CLIPS || in_tile < TILE || !column_is_written()) {
    column_write_rounds(window, true);
  } else {
    column_write_rounds(window, false);
  }
}

fn column_copy_items(position: u32, is_checked: bool) {
  let first = afresh(first_in_tile(), column_SALT + 2u + u32(is_checked));
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    if (!is_checked | column_is_wanted(first + k * 32u, position + first + k * 32u)) {
      column_write(column_items[k], position + first + k * 32u);
    }
  }
}

// A tile that keeps its order needs no stage.
fn column_copy(position: u32) {
  if (CLIPS || in_tile < TILE || !column_is_written()) {
    column_copy_items(position, true);
  } else {
    column_copy_items(position, false);
  }
}
