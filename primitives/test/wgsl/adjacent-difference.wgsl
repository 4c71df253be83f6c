// Kernel 1: adjacent difference: seams

struct pb_Parameters { lead: u32, continues: u32, p2: u32, p3: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<u32>;
fn pb_span2_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span3_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk1[index] = u32(value); } }
fn pb_operator0(x: u32) -> u32 {
return (x
);}
// Each thread notes the last item of a tile.

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let tile = id.y * grid.x * THREADS + id.x;
  let end = parameters.lead + count_items();
  if (end > parameters.lead && tile <= (end - 1u) / TILE) {
    seam_store(array(value_at(min((tile + 1u) * TILE, end) - 1u)), tile, 1u);
  }
}

const THREADS = 256u;
const TILE = 4096u;
fn value_at(position: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span2_load4((parameters.p2 * 4u) + position * 1u + 0u));
  return pb_operator0(v0);
}

fn seam_store(results: array<u32, 1>, pack: u32, real: u32) {
  let v0 = (results[0]);
  let v1 = v0;
  if ((real & 1u) != 0u) {
    var value = u32((bitcast<u32>(v1)));
    pb_span3_store4((parameters.p3 * 1u) + pack * 1u + 0u, value);
  }
}
fn count_items() -> u32 { return parameters.count; }

// Kernel 2: adjacent difference

struct pb_Parameters { lead: u32, continues: u32, p2: u32, p3: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
fn pb_span2_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk0[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span2_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)][unit % 4u]; }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span3_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

fn pb_operator0(x: u32) -> u32 {
return (x
);}
fn pb_operator1(a: u32, b: u32) -> u32 {
return ((a - b)
);}
fn pb_operator1_if(real: bool, a: u32,b: u32) -> u32 { return pb_operator1(a,b); }
// Each thread loads PACKS packs of PACK items, and the item before each pack, which its neighbour loads too.
// The items of the range are those from `lead` to `end`: the first pack starts early, so that stores are aligned.

// Its `values` start with the item before the pack.
fn write_pack(values: array<u32, PACK + 1u>, pack: u32, real: u32, seam: u32) {
  let paired = real & ~select(0u, 1u << parameters.lead, pack == 0u);
  var results: array<u32, 4>;
  { const j = 0u;
    results[j] = difference((paired & (1u << j)) != 0u, values[j + 1u], values[j]);
  }
{ const j = 1u;
    results[j] = difference((paired & (1u << j)) != 0u, values[j + 1u], values[j]);
  }
{ const j = 2u;
    results[j] = difference((paired & (1u << j)) != 0u, values[j + 1u], values[j]);
  }
{ const j = 3u;
    results[j] = difference((paired & (1u << j)) != 0u, values[j + 1u], values[j]);
  }
  if (paired != real) {
    var first = values[1];
    { const j = 0u;
      if (j == parameters.lead) {
        first = values[j + 1u];
      }
    }
{ const j = 1u;
      if (j == parameters.lead) {
        first = values[j + 1u];
      }
    }
{ const j = 2u;
      if (j == parameters.lead) {
        first = values[j + 1u];
      }
    }
{ const j = 3u;
      if (j == parameters.lead) {
        first = values[j + 1u];
      }
    }
    var result = alone(first);
    if (HAS_SEAMS && parameters.continues != 0u) {
      result = difference(true, first, seam);
    }
    { const j = 0u;
      if (j == parameters.lead) {
        results[j] = result;
      }
    }
{ const j = 1u;
      if (j == parameters.lead) {
        results[j] = result;
      }
    }
{ const j = 2u;
      if (j == parameters.lead) {
        results[j] = result;
      }
    }
{ const j = 3u;
      if (j == parameters.lead) {
        results[j] = result;
      }
    }
  }
  output_store(results, pack, real);
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let tile = workgroup.y * grid.x + workgroup.x;
  let first = tile * THREADS * PACKS + thread;
  let end = parameters.lead + count_items();
  let seam = seam_at(tile);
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
  if (HAS_SEAMS) {
    storageBarrier();
  }
  { const k = 0u;
    let pack = first + k * THREADS;
    if (pack * PACK < end) {
      let real = pb_low_bits(end - pack * PACK) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      let opens_tile = k == 0u && thread == 0u;
      var values = values_of(batch[k], pack, real, pack > 0u && !(HAS_SEAMS && opens_tile));
      if (HAS_SEAMS && opens_tile) {
        values[0] = seam;
      }
      write_pack(values, pack, real, seam);
    }
  }
{ const k = 1u;
    let pack = first + k * THREADS;
    if (pack * PACK < end) {
      let real = pb_low_bits(end - pack * PACK) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      let opens_tile = k == 0u && thread == 0u;
      var values = values_of(batch[k], pack, real, pack > 0u && !(HAS_SEAMS && opens_tile));
      if (HAS_SEAMS && opens_tile) {
        values[0] = seam;
      }
      write_pack(values, pack, real, seam);
    }
  }
{ const k = 2u;
    let pack = first + k * THREADS;
    if (pack * PACK < end) {
      let real = pb_low_bits(end - pack * PACK) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      let opens_tile = k == 0u && thread == 0u;
      var values = values_of(batch[k], pack, real, pack > 0u && !(HAS_SEAMS && opens_tile));
      if (HAS_SEAMS && opens_tile) {
        values[0] = seam;
      }
      write_pack(values, pack, real, seam);
    }
  }
{ const k = 3u;
    let pack = first + k * THREADS;
    if (pack * PACK < end) {
      let real = pb_low_bits(end - pack * PACK) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      let opens_tile = k == 0u && thread == 0u;
      var values = values_of(batch[k], pack, real, pack > 0u && !(HAS_SEAMS && opens_tile));
      if (HAS_SEAMS && opens_tile) {
        values[0] = seam;
      }
      write_pack(values, pack, real, seam);
    }
  }
}

const THREADS = 256u;
const PACKS = 4u;
const PACK = 4u;
const HAS_SEAMS = true;

struct input_Loaded { m0: u32, m1: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span2_load4((parameters.p2 * 4u) + (pack * 4u - 1u) * 1u + 0u), pb_span2_load16((parameters.p2 * 1u) + pack * 1u + 0u)); }
fn values_of(loaded: input_Loaded, pack: u32, real: u32, follows: bool) -> array<u32, 5> {
  let v0 = bitcast<u32>(loaded.m0);
  let v1 = bitcast<u32>(loaded.m1[0]);
  let v2 = bitcast<u32>(loaded.m1[1]);
  let v3 = bitcast<u32>(loaded.m1[2]);
  let v4 = bitcast<u32>(loaded.m1[3]);
  return array(pb_operator0(v0), pb_operator0(v1), pb_operator0(v2), pb_operator0(v3), pb_operator0(v4));
}
fn difference(real: bool, a: u32, b: u32) -> u32 {
  let both = pb_operator1_if(real, a, b);
  return both;
}
fn alone(x: u32) -> u32 { return x; }

fn output_store(results: array<u32, 4>, pack: u32, real: u32) {
  let v0 = pb_operator0(results[0]);
  let v1 = v0;
  let v2 = pb_operator0(results[1]);
  let v3 = v2;
  let v4 = pb_operator0(results[2]);
  let v5 = v4;
  let v6 = pb_operator0(results[3]);
  let v7 = v6;
  if ((real & 15u) != 0u) {
    var value = vec4u((bitcast<u32>(v1)),(bitcast<u32>(v3)),(bitcast<u32>(v5)),(bitcast<u32>(v7)));
    if ((real & 15u) != 15u) {
      let mask = vec4u((select(0u, 4294967295u, (real & 1u) != 0u)),(select(0u, 4294967295u, (real & 2u) != 0u)),(select(0u, 4294967295u, (real & 4u) != 0u)),(select(0u, 4294967295u, (real & 8u) != 0u)));
      value = (value & mask) | (pb_span2_load16((parameters.p2 * 1u) + pack * 1u + 0u) & ~mask);
    }
    pb_span2_store16((parameters.p2 * 1u) + pack * 1u + 0u, value);
  }
}
fn count_items() -> u32 { return parameters.count; }
fn seam_at(position: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span3_load4((parameters.p3 * 1u) + position * 1u + 0u));
  return v0;
}
