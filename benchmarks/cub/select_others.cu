// The rows of unsigned integers and of small structs.
#include "select.cuh"

namespace selects {

using Doubles = Custom<f64, f64>;
using Padded = Custom<i32, f64>;

static bool add_all() {
  add_by_itself<u8>(), add_by_itself<u128>(), add_by_itself<Padded>();
  add_flag<u8, u8>(), add_flag<u128, u8>(), add_flag<Doubles, u8>();
  add_predicated_flags<u8, u8>(), add_predicated_flags<u128, u8>(), add_predicated_flags<Doubles, u8>();
  add_by_key<f32, f64>(), add_by_key<i8, f64>(), add_by_key<u8, u8>(), add_by_key<half, half>();
  add_by_key<u128, i128>(), add_by_key<f64, Doubles>(), add_by_key<Padded, Padded>();
  return true;
}

[[maybe_unused]] static const bool added = add_all();

} // namespace selects
