// The element types, with primbench's names and layouts.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>

using u8 = uint8_t;
using u32 = uint32_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using i128 = __int128_t;
using u128 = __uint128_t;
using f32 = float;
using f64 = double;

// Aligned to its size, so that it is one load.
template <class X, class Y> struct alignas(2 * sizeof(Y)) Custom {
  X x;
  Y y;

  Custom() = default;
  __host__ __device__ Custom(X x, Y y) : x(x), y(y) {}
  __host__ __device__ explicit Custom(X both) : x(both), y(both) {}
  __host__ __device__ Custom operator+(Custom other) const { return {x + other.x, y + other.y}; }
  __host__ __device__ bool operator==(Custom other) const { return x == other.x && y == other.y; }
  __host__ __device__ bool operator<(Custom other) const { return x < other.x || (x == other.x && y < other.y); }
};

using Pair = Custom<f32, f32>;

struct alignas(16) Huge : Pair {
  using Pair::Pair;
  u8 rest[1024 - sizeof(Pair)];
};

template <class T> constexpr bool is_float = std::is_floating_point_v<T> || std::is_same_v<T, half>;
template <class T> constexpr bool is_struct = std::is_class_v<T> && !std::is_same_v<T, half>;
template <class T> constexpr bool is_unsigned = std::is_unsigned_v<T> || std::is_same_v<T, u128>;

template <class T> std::string type_name() {
  if constexpr (std::is_same_v<T, Huge>) return "huge<1024,f32,f32>";
  else if constexpr (is_struct<T>)
    return "custom<" + type_name<decltype(T::x)>() + "," + type_name<decltype(T::y)>() + ">";
  else if constexpr (std::is_same_v<T, half>) return "half";
  else return (is_float<T> ? "f" : is_unsigned<T> ? "u" : "i") + std::to_string(8 * sizeof(T));
}

// Calls `add` with a null pointer to each of rocPRIM's integer and float types, u32 and a struct.
template <class Add> bool for_usual_types(Add add) {
  std::apply([&](auto... each) { (add(each), ...); },
             std::tuple<i8 *, i16 *, i32 *, i64 *, i128 *, half *, f32 *, f64 *, u32 *, Pair *>{});
  return true;
}
