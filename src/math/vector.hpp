#pragma once

#include <array>

#include "simd/lanes.hpp"

namespace sfumato {

template <class F>
struct Vec2 {
  F x, y;

  friend Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(const Vec2& a, F k) { return {a.x * k, a.y * k}; }
};

/// A point, a direction or a colour. Products and quotients go part by part.
template <class F>
struct Vec3 {
  F x, y, z;

  friend Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
  friend Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend Vec3 operator/(const Vec3& a, const Vec3& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
  friend Vec3 operator*(const Vec3& a, F k) { return {a.x * k, a.y * k, a.z * k}; }
  friend Vec3 operator/(const Vec3& a, F k) { return a * (1.f / k); }
  Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
  bool operator==(const Vec3&) const = default;
};

/// Linear Rec. 709: x is red, y green and z blue.
template <class F>
using Rgb = Vec3<F>;

/// Four numbers that are fetched together.
template <class F>
struct Vec4 {
  F x, y, z, w;
};

template <Lanes F>
Vec3<F> splat(F value) {
  return {value, value, value};
}

template <Lanes F>
Vec2<F> select(Mask<F> mask, const Vec2<F>& yes, const Vec2<F>& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}
template <Lanes F>
Vec3<F> select(Mask<F> mask, const Vec3<F>& yes, const Vec3<F>& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

template <Lanes F>
Vec3<F> min(const Vec3<F>& a, const Vec3<F>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <Lanes F>
Vec3<F> max(const Vec3<F>& a, const Vec3<F>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <Lanes F>
Vec3<F> abs(const Vec3<F>& a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}
template <Lanes F>
F min_part(const Vec3<F>& a) {
  return min(min(a.x, a.y), a.z);
}
template <Lanes F>
F max_part(const Vec3<F>& a) {
  return max(max(a.x, a.y), a.z);
}
template <Lanes F>
F mean(const Vec3<F>& a) {
  return (a.x + a.y + a.z) * (1.f / 3);
}
template <Lanes F>
F luminance(const Rgb<F>& color) {
  return 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z;
}

template <Lanes F>
F dot(const Vec3<F>& a, const Vec3<F>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <Lanes F>
Vec3<F> cross(const Vec3<F>& a, const Vec3<F>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <Lanes F>
F length(const Vec3<F>& a) {
  return sqrt(dot(a, a));
}
/// The zero vector stays zero.
template <Lanes F>
Vec3<F> normalize(const Vec3<F>& a) {
  return a / sqrt(max(dot(a, a), kTiny * kTiny));
}

/// To and from the arrays of the public API, and between precisions.
template <Number T>
Vec3<T> to_vec(const std::array<T, 3>& a) {
  return {a[0], a[1], a[2]};
}
inline Rgb<float> rgb_of(const std::array<float, 4>& rgba) { return {rgba[0], rgba[1], rgba[2]}; }
template <Number T>
std::array<T, 3> to_array(const Vec3<T>& a) {
  return {a.x, a.y, a.z};
}
template <Number To, Number From>
Vec3<To> cast(const Vec3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

}  // namespace sfumato
