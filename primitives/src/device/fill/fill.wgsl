// Repeats a pattern over the bytes from `begin` to `end`. A thread writes STORES units of WIDTH bytes.
//
// alg 0 stores single words, `ipt` a thread. alg 1 stores vectors of 2^vsp2 words, `unrl` a thread.
// %RANGE% ALGORITHM alg 0:1:1
// %RANGE% THREADS tpb 128:1024:128
// %RANGE% UNROLL unrl 1:4:1
// %RANGE% ITEMS_PER_THREAD ipt 1:32:1
// %RANGE% VECTOR_SIZE_POW2 vsp2 1:2:1

// All bits of the bytes in `unit` that lie from `begin` to `end`.
fn bytes_within(unit: u32, begin: u32, end: u32) -> Unit {
  let bytes = (1u << min(end - unit * WIDTH, WIDTH)) - (1u << (begin - min(begin, unit * WIDTH)));
  var mask: array<u32, WORDS>;
  for (var word = 0u; word < WORDS; word++) { // unrolled
    // The product takes each of four bits to a byte of its own.
    mask[word] = ((((bytes >> (4u * word)) & 15u) * 0x204081u) & 0x01010101u) * 255u;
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
    for (var turn = 0u; turn < TURNS; turn++) { // unrolled
      let side = thread + turn;
      let unit = select(begin, end, side > 0u) / WIDTH;
      if ((side < 2u) & select((unit < whole.x), (end % WIDTH != 0u) & (unit >= whole.x), side > 0u)) {
        store_part(unit, bytes_within(unit, begin, end), pattern(unit));
      }
    }
  }
}
