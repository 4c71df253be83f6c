// Kernel 1: fill

struct pb_Parameters { p0: u32, count: u32, p2: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> pb_chunk0: array<vec4u>;
fn pb_span0_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk0[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span0_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
// Repeats a pattern over the bytes from `begin` to `end`. A thread writes STORES units of WIDTH bytes.
//
// alg 0 stores single words, `ipt` a thread. alg 1 stores vectors of 2^vsp2 words, `unrl` a thread.
// %RANGE% ALGORITHM alg 0:1:1
// %RANGE% THREADS tpb 128:1024:128
// %RANGE% UNROLL unrl 1:4:1
// %RANGE% ITEMS_PER_THREAD ipt 1:32:1
// %RANGE% VECTOR_SIZE_POW2 vsp2 1:2:1

// All bits of the bytes in `unit` that lie from `begin` to `end`.
fn bytes_within(unit: u32, begin: u32, end: u32) -> vec4u {
  let bytes = (1u << min(end - unit * WIDTH, WIDTH)) - (1u << (begin - min(begin, unit * WIDTH)));
  var mask: array<u32, WORDS>;
  { const word = 0u;
    // The product takes each of four bits to a byte of its own.
    mask[word] = ((((bytes >> (4u * word)) & 15u) * 0x204081u) & 0x01010101u) * 255u;
  }
{ const word = 1u;
    // The product takes each of four bits to a byte of its own.
    mask[word] = ((((bytes >> (4u * word)) & 15u) * 0x204081u) & 0x01010101u) * 255u;
  }
{ const word = 2u;
    // The product takes each of four bits to a byte of its own.
    mask[word] = ((((bytes >> (4u * word)) & 15u) * 0x204081u) & 0x01010101u) * 255u;
  }
{ const word = 3u;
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
  { const k = 0u;
    let unit = first + k * THREADS;
    if ((unit >= whole.x) & (unit < whole.y)) {
      store(unit, pattern(unit));
    }
  }
  // A unit that is partly outside must be read first. The first workgroup does that, so the wait is not at the fill's end.
  if (workgroup.x + workgroup.y == 0u && end != begin) {
    { const turn = 0u;
      let side = thread + turn;
      let unit = select(begin, end, side > 0u) / WIDTH;
      if ((side < 2u) & select((unit < whole.x), (end % WIDTH != 0u) & (unit >= whole.x), side > 0u)) {
        store_part(unit, bytes_within(unit, begin, end), pattern(unit));
      }
    }
  }
}

const THREADS = 256u;
const STORES = 1u;
const WIDTH = 16u;
const WORDS = 4u;
const SIZE = 4u;

fn first_byte() -> u32 { return (parameters.p0 * 1u); }
fn unit_of(words: array<u32, WORDS>) -> vec4u { return vec4u(words[0],words[1],words[2],words[3]); }
fn pattern(unit: u32) -> vec4u { return vec4u(vec4u(parameters.p2,parameters.p2,parameters.p2,parameters.p2)[unit % 1u * 4u + 0u],vec4u(parameters.p2,parameters.p2,parameters.p2,parameters.p2)[unit % 1u * 4u + 1u],vec4u(parameters.p2,parameters.p2,parameters.p2,parameters.p2)[unit % 1u * 4u + 2u],vec4u(parameters.p2,parameters.p2,parameters.p2,parameters.p2)[unit % 1u * 4u + 3u]); }
fn store_part(unit: u32, mask: vec4u, value: vec4u) { store(unit, (value & mask) | (pb_span0_load16(unit) & ~mask)); }
fn store(unit: u32, value: vec4u) { pb_span0_store16(unit, value); }
fn count_items() -> u32 { return parameters.count; }
