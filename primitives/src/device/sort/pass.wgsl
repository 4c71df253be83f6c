// One pass of Onesweep (Adinets and Merrill, 2022): a workgroup orders a tile by one digit, looks back to learn where
// each digit's items go, and writes them there.

// For each digit, what turns a place into a position of the output.
var<workgroup> offsets: array<atomic<u32>, RADIX>;

// The digits of this thread's places, four to a word.
var<private> sorted_digits: array<u32, (WINDOWS * ROUNDS + 3u) / 4u>;

fn keys_digit(k: u32, round: u32) -> u32 {
  let digit = digit_of(keys_sorted[round], 0u);
  sorted_digits[k / 4u] += digit * afresh(1u << (k % 4u * 8u), 1u);
  return digit;
}

// The number of this thread's digit in another, whole tile. `offsets` is not in use yet.
fn recompute(tile: u32) -> u32 {
  if (thread < RADIX) {
    atomicStore(&offsets[thread], 0u);
  }
  workgroupBarrier();
  for (var item = tile * TILE + thread; item < (tile + 1u) * TILE; item += THREADS) {
    atomicAdd(&offsets[digit_of(keys_load(item, true), 0u)], 1u);
  }
  workgroupBarrier();
  return atomicLoad(&offsets[thread % RADIX]);
}

// Thread d fills in digit d. `elsewhere` counts the lesser digits in the other tiles.
fn find_offsets(tile: u32, elsewhere: u32, total: u32) {
  let before = look_back(tile, total);
  if (thread < RADIX) {
    let earlier = carried_count(thread) + before;
    if (tile == last_tile()) {
      leave_count(thread, earlier + total);
    }
    atomicStore(&offsets[thread], elsewhere + earlier - parameters.skipped);
  }
}

// For a tile that keeps its order. Where all tiles do, none needs to look back.
fn copy_tile(tile: u32, way: u32, all_before: u32) {
  var position = parameters.start - parameters.skipped + tile * TILE;
  if (GUESSES && way == ALIKE) {
    let total = select(0u, in_tile, thread == likely);
    post_total(tile, total);
    find_offsets(tile, all_before, total);
    workgroupBarrier();
    position = atomicLoad(&offsets[likely]);
  } else {
    close_states(tile);
  }
  keys_copy(position);
  values_begin(tile);
  values_copy(position);
}

fn work(tile: u32) {
  let count = count_uniformly(thread);
  if (LIMITED && tile * TILE >= count) {
    skip_tile(tile);
    return;
  }
  request_states(tile);
  in_tile = min(count - tile * TILE, TILE);
  keys_get(tile);
  let bin = atomicLoad(&bins[parameters.first_bin + ((thread ^ INVERT) & parameters.mask)]);
  let in_all = sum_before_digit(select(0u, bin, thread <= parameters.mask));
  if (in_tile < TILE) {
    pad_keys();
  }
  open_states();
  var way = ONE_BY_ONE;
  if (HOT) {
    way = choose_way(COPIES & (bin == in_all.y));
    if (COPIES && way >= ALIKE) {
      copy_tile(tile, way, in_all.x);
      return;
    }
  }
  if (GUESSES) {
    guess_and_prove(tile, way);
  } else {
    find_ranks();
  }
  let total = count_of_digit() - select(0u, TILE - in_tile, thread == parameters.mask);
  post_total(tile, total);
  let start = sum_before_digit(total).x;
  find_places(start);

  for (var window = 0u; window < WINDOWS; window++) { // unrolled
    keys_put(window, 0u);
    if (window == 0u) {
      find_offsets(tile, in_all.x - start, total);
    }
    keys_exchange(window);
    if (window == WINDOWS - 1u) {
      values_begin(tile);
    }
    keys_write_window(window);
  }
  values_finish();
}
