// Repeats a pattern over the bytes from `begin` to `end`. A thread writes STORES units of WIDTH bytes.
//
// alg 0 stores single words, `ipt` a thread. alg 1 stores vectors of 2^vsp2 words, `unrl` a thread.
// %RANGE% ALGORITHM alg 0:1:1
// %RANGE% THREADS tpb 128:1024:128
// %RANGE% UNROLL unrl 1:4:1
// %RANGE% ITEMS_PER_THREAD ipt 1:32:1
// %RANGE% VECTOR_SIZE_POW2 vsp2 1:2:1

// All bits of the bytes in `unit` that lie before `byte`.
fn bytes_before(unit: u32, byte: u32) -> Unit {
  var mask: array<u32, WORDS>;
  for (var word = 0u; word < WORDS; word++) { // unrolled
    let start = unit * WIDTH + word * 4u;
    mask[word] = pb_low_bits(min(byte - min(byte, start), 4u) * 8u);
  }
  return unit_of(mask);
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let begin = first_byte();
  let end = begin + count_items() * SIZE;
  // Workgroups start on a line of 128 bytes wherever the range does, so that no line is written in two parts.
  let origin = begin / 128u * (128u / WIDTH);
  let first = origin + (workgroup.y * grid.x + workgroup.x) * THREADS * STORES + thread;
  let whole = vec2u(begin / WIDTH + u32(begin % WIDTH != 0u), end / WIDTH);
  for (var k = 0u; k < STORES; k++) { // unrolled
    let unit = first + k * THREADS;
    if ((unit >= whole.x) & (unit < whole.y)) {
      store(unit, pattern(unit));
    }
  }
  // A unit that is partly outside must be read first. The first workgroup does that, so the wait is not at the fill's end.
  if (workgroup.x + workgroup.y == 0u && end != begin) {
    for (var side = thread; side < 2u; side += THREADS) {
      let unit = select(begin, end, side > 0u) / WIDTH;
      if (select((unit < whole.x), (end % WIDTH != 0u) & (unit >= whole.x), side > 0u)) {
        store_part(unit, bytes_before(unit, end) & ~bytes_before(unit, begin), pattern(unit));
      }
    }
  }
}
