// Kernel 1: fill

struct pb_Parameters { p0: u32, count: u32, first_byte: u32, p3: u32, p4: u32, p5: u32, p6: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> pb_chunk0: array<vec4u>;
fn pb_span0_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk0[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span0_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

// Repeats a pattern over the bytes from `begin` to `end`. A thread writes STORES units of WIDTH bytes.
//
// alg 0 stores single words, `ipt` a thread. alg 1 stores vectors of 2^vsp2 words, `unrl` a thread.
// %RANGE% ALGORITHM alg 0:1:1
// %RANGE% THREADS tpb 128:1024:128
// %RANGE% UNROLL unrl 1:4:1
// %RANGE% ITEMS_PER_THREAD ipt 1:32:1
// %RANGE% VECTOR_SIZE_POW2 vsp2 1:2:1

// All bits of the bytes in `unit` that lie before `byte`.
fn bytes_before(unit: u32, byte: u32) -> vec4u {
  var mask: array<u32, WORDS>;
  { const word = 0u;
    let start = unit * WIDTH + word * 4u;
    mask[word] = pb_low_bits(min(byte - min(byte, start), 4u) * 8u);
  }
{ const word = 1u;
    let start = unit * WIDTH + word * 4u;
    mask[word] = pb_low_bits(min(byte - min(byte, start), 4u) * 8u);
  }
{ const word = 2u;
    let start = unit * WIDTH + word * 4u;
    mask[word] = pb_low_bits(min(byte - min(byte, start), 4u) * 8u);
  }
{ const word = 3u;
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
  let begin = parameters.first_byte;
  let end = begin + count_items() * SIZE;
  // Workgroups start on a line of 128 bytes wherever the range does, so that no line is written in two parts.
  let origin = begin / 128u * (128u / WIDTH);
  let first = origin + (workgroup.y * grid.x + workgroup.x) * THREADS * STORES + thread;
  let whole = vec2u(begin / WIDTH + u32(begin % WIDTH != 0u), end / WIDTH);
  { const k = 0u;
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

const THREADS = 256u;
const STORES = 1u;
const WIDTH = 16u;
const WORDS = 4u;
const SIZE = 4u;

fn unit_of(words: array<u32, WORDS>) -> vec4u { return vec4u(words[0],words[1],words[2],words[3]); }
fn pattern(unit: u32) -> vec4u { return vec4u(vec4u(parameters.p3,parameters.p4,parameters.p5,parameters.p6)[unit % 1u * 4u + 0u],vec4u(parameters.p3,parameters.p4,parameters.p5,parameters.p6)[unit % 1u * 4u + 1u],vec4u(parameters.p3,parameters.p4,parameters.p5,parameters.p6)[unit % 1u * 4u + 2u],vec4u(parameters.p3,parameters.p4,parameters.p5,parameters.p6)[unit % 1u * 4u + 3u]); }
fn store_part(unit: u32, mask: vec4u, value: vec4u) { store(unit, (value & mask) | (pb_span0_load16(unit) & ~mask)); }
fn store(unit: u32, value: vec4u) { pb_span0_store16(unit, value); }
fn count_items() -> u32 { return parameters.count; }
