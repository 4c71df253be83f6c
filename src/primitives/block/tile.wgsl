// Loads a tile as values. Each thread has ROUNDS packs of PACK items, and neighbouring lanes have neighbouring packs.
// The real items are those from `parameters.lead` to `end`: the first pack starts early, so that packs are aligned.
const TILE = THREADS * ROUNDS * PACK;

var<private> tile_packs: array<input_Loaded, ROUNDS>;

fn pack_of(tile: u32, round: u32) -> u32 {
  return tile * (THREADS * ROUNDS) + slot_of(ROUNDS, round) * LANES + lane;
}

// A bit for each real item of a pack.
fn real_in(pack: u32, end: u32) -> u32 {
  let before_end = pb_low_bits(min(end - min(end, pack * PACK), PACK));
  return before_end & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
}

fn is_whole(tile: u32, end: u32) -> bool {
  return tile * TILE >= parameters.lead && (tile + 1u) * TILE <= end;
}

fn load_tile(tile: u32) {
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    tile_packs[k] = input_load(pack_of(tile, k));
  }
}

// The identity stands in for items that are not real.
fn pack_values(loaded: input_Loaded, pack: u32, end: u32, whole: bool) -> array<Value, PACK> {
  var real = 0xffffffffu;
  if (!whole) {
    real = real_in(pack, end);
  }
  var values = input_values(loaded, pack, real);
  if (!whole) {
    for (var j = 0u; j < PACK; j++) { // unrolled
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
  }
  return values;
}

fn pack_total(values: array<Value, PACK>) -> Value {
  var total = values[0];
  for (var j = 0u; j < PACK; j++) { // unrolled
    if (j > 0u) {
      total = combine(total, values[j]);
    }
  }
  return total;
}
