#pragma once
#include <cstdio>
#include <cstdlib>
#define TUNE(name, value)                                             \
  ([] {                                                               \
    static const float v = getenv(name) ? atof(getenv(name)) : value; \
    return v;                                                         \
  }())
