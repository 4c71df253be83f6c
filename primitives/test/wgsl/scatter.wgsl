// Kernel 1: transform

struct pb_Parameters { lead: u32, p1: u32, p2: u32, count: u32, p4: u32, p5: u32, p6: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span2_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span4_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span1_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

// Each thread loads PACKS packs of PACK items, and then writes them. Neighbouring threads have neighbouring packs.
// The items of the range are those from `lead` to `end`: the first pack starts early, so that stores are aligned.

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let first = (workgroup.y * grid.x + workgroup.x) * THREADS * PACKS + thread;
  let end = parameters.lead + count_items();
  var batch: array<input_Loaded, PACKS>;
  { const k = 0u;
    batch[k] = input_load(first + k * THREADS);
  }
{ const k = 1u;
    batch[k] = input_load(first + k * THREADS);
  }
{ const k = 2u;
    batch[k] = input_load(first + k * THREADS);
  }
{ const k = 3u;
    batch[k] = input_load(first + k * THREADS);
  }
  { const k = 0u;
    let pack = first + k * THREADS;
    let start = pack * PACK;
    if (start < end) {
      let real = pb_low_bits(end - start) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      output_store(batch[k], pack, real);
    }
  }
{ const k = 1u;
    let pack = first + k * THREADS;
    let start = pack * PACK;
    if (start < end) {
      let real = pb_low_bits(end - start) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      output_store(batch[k], pack, real);
    }
  }
{ const k = 2u;
    let pack = first + k * THREADS;
    let start = pack * PACK;
    if (start < end) {
      let real = pb_low_bits(end - start) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      output_store(batch[k], pack, real);
    }
  }
{ const k = 3u;
    let pack = first + k * THREADS;
    let start = pack * PACK;
    if (start < end) {
      let real = pb_low_bits(end - start) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      output_store(batch[k], pack, real);
    }
  }
}

const THREADS = 256u;
const PACKS = 4u;
const PACK = 1u;
struct input_Loaded { m0: u32, m1: u32 }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span2_load4((parameters.p2 * 4u) + pack * 1u + 0u), pb_span1_load4((parameters.p1 * 4u) + pack * 1u + 0u)); }
fn output_store(loaded: input_Loaded, pack: u32, real: u32) {
  let v0 = bitcast<u32>(loaded.m0);
  let v1 = v0;
  let v2 = v1 - parameters.p5;
  let v3 = ((real & 1u) != 0u) & (v2 < parameters.p6);
  let v4 = select(0u, v2, v3);
  if ((u32(v3) & 1u) != 0u) {
    var value = u32((loaded.m1));
    pb_span4_store4((parameters.p4 * 1u) + v4 * 1u + 0u, value);
  }
}
fn count_items() -> u32 { return parameters.count; }
