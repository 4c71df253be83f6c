// Kernel 1: transform

struct pb_Parameters { lead: u32, p1: u32, p2: u32, count: u32, p4: u32, p5: u32, p6: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<vec4u>;
@group(0) @binding(2) var<storage, read> pb_chunk2: array<u32>;
fn pb_span2_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk1[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span1_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span4_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }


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
  { const k = 0u;
    let pack = first + k * THREADS;
    let start = pack * PACK;
    if (start < end) {
      let real = pb_low_bits(end - start) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      output_store(batch[k], pack, real);
    }
  }
}

const THREADS = 256u;
const PACKS = 1u;
const PACK = 4u;
struct input_Loaded { m0: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span1_load16((parameters.p1 * 1u) + pack * 1u + 0u)); }
fn output_store(loaded: input_Loaded, pack: u32, real: u32) {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = v0;
  let v2 = bitcast<u32>(loaded.m0[1]);
  let v3 = v2;
  let v4 = bitcast<u32>(loaded.m0[2]);
  let v5 = v4;
  let v6 = bitcast<u32>(loaded.m0[3]);
  let v7 = v6;
  let v8 = v1 - parameters.p5;
  let v9 = ((real & 1u) != 0u) & (v8 < parameters.p6);
  let v10 = select(0u, v8, v9);
  let v11 = v3 - parameters.p5;
  let v12 = ((real & 2u) != 0u) & (v11 < parameters.p6);
  let v13 = select(0u, v11, v12);
  let v14 = v5 - parameters.p5;
  let v15 = ((real & 4u) != 0u) & (v14 < parameters.p6);
  let v16 = select(0u, v14, v15);
  let v17 = v7 - parameters.p5;
  let v18 = ((real & 8u) != 0u) & (v17 < parameters.p6);
  let v19 = select(0u, v17, v18);
  let v20 = select(0u, pb_span4_load4((parameters.p4 * 1u) + v10 * 1u + 0u), v9);
  let v21 = select(0u, pb_span4_load4((parameters.p4 * 1u) + v13 * 1u + 0u), v12);
  let v22 = select(0u, pb_span4_load4((parameters.p4 * 1u) + v16 * 1u + 0u), v15);
  let v23 = select(0u, pb_span4_load4((parameters.p4 * 1u) + v19 * 1u + 0u), v18);
  if ((real & 15u) != 0u) {
    var value = vec4u((v20),(v21),(v22),(v23));
    if ((real & 15u) != 15u) {
      let mask = vec4u((select(0u, 4294967295u, (real & 1u) != 0u)),(select(0u, 4294967295u, (real & 2u) != 0u)),(select(0u, 4294967295u, (real & 4u) != 0u)),(select(0u, 4294967295u, (real & 8u) != 0u)));
      value = (value & mask) | (pb_span2_load16((parameters.p2 * 1u) + pack * 1u + 0u) & ~mask);
    }
    pb_span2_store16((parameters.p2 * 1u) + pack * 1u + 0u, value);
  }
}
fn count_items() -> u32 { return parameters.count; }
