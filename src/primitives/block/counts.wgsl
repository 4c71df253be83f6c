// Values that are counts. Their order does not matter, so an atomic sums them. scan.wgsl describes the two steps.

alias Value = u32;

fn identity() -> Value {
  return 0u;
}

fn combine(earlier: Value, later: Value) -> Value {
  return earlier + later;
}

// It only grows, so each thread remembers how much of it belongs to earlier totals.
var<workgroup> offered: atomic<u32>;
var<private> taken: u32;

fn offer_to_total(value: Value) {
  if (value != 0u) {
    atomicAdd(&offered, value);
  }
}

fn take_total(threads: u32) -> Value {
  let earlier = taken;
  taken = atomicLoad(&offered);
  return taken - earlier;
}
