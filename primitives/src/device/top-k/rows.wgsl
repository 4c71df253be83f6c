// Reads rows of `parameters.length` entries. They are stored ones, or those of the input's items, or those of the
// items in some blocks of the input. A stored entry then names each block by its first item.

var<private> available: u32;

fn open_rows() {
  if (OF_INPUT) {
    available = count_items();
  }
}

fn entry_at(row: u32, column: u32, wanted: bool) -> Slot {
  var real = wanted;
  var entry: Slot;
  if (OF_INPUT) {
    var at = column;
    if (IN_BLOCKS) {
      let block = stored_at(row * (parameters.length >> parameters.block_bits) + (column >> parameters.block_bits));
      at = parameters.distance - block[0] / 2u + (column & ((1u << parameters.block_bits) - 1u));
      real &= at < parameters.row_length;
    }
    let position = row * parameters.row_length + at;
    real &= position < available;
    entry = entry_of(keys_at(position, u32(real))[0], parameters.distance - at);
  } else {
    entry = stored_at(row * parameters.length + column);
  }
  return either(Slot(), entry, real);
}

// A thread's entries of a tile, which lie THREADS apart.
fn entries_at(row: u32, first: u32, end: u32) -> array<Slot, ITEMS> {
  var loaded: array<Slot, ITEMS>;
  for (var k = 0u; k < ITEMS; k++) { // unrolled
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
  return loaded;
}
