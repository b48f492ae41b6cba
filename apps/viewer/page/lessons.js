// What the page teaches. A diagram is 96 by 48: `ground` is its SVG path, `area` the path of what the rays are spread
// over, and `ray(t)` the points of one ray, with t from -1 to 1 across that area. Motion has a `ghost(t)` instead.

const fan = (x, y, angle, length) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];

export const INTRODUCTION =
  "A pixel is the mean of many rays. Spread those same rays over one more thing, and one more kind of blur comes " +
  "with no more rays. Switch a spread off, or wipe between off and on.";

export const EFFECTS = {
  antialias: {
    over: "the pixel",
    ground: "M76 2V46M73 2h6M73 13h6M73 35h6M73 46h6",
    area: "M76 13V35",
    ray: (t) => [[6, 24], [92, 24 + 11 * t]],
    lesson: "One ray through a pixel's centre hits a thing or misses it, so edges are stairs. Rays spread over the " +
      "pixel measure how much of it the thing covers. Put the magnifier on an edge.",
  },
  gloss: {
    over: "the reflection",
    ground: "M6 43H90",
    area: "M70 9A43 43 0 0 1 85 31",
    ray: (t) => [[8, 14], [44, 43], fan(44, 43, -0.6 + 0.28 * t, 43)],
    lesson: "A rough surface is many tiny mirrors, each tilted its own way. Rays spread about the mirror direction " +
      "part as they go, so a reflection is crisp where things touch and vague further off.",
  },
  translucency: {
    over: "the refraction",
    ground: "M42 3h8v42h-8z",
    area: "M87 11A40 40 0 0 1 87 41",
    ray: (t) => [[6, 14], [42, 24], [50, 25], fan(50, 25, 0.03 + 0.36 * t, 40)],
    lesson: "Frosted glass bends each ray a little differently. What lies against it stays sharp, and what lies " +
      "behind it melts away. It needs a material with both transmission and roughness.",
  },
  penumbra: {
    over: "the light",
    ground: "M6 44H90M62 24h22v4h-22z",
    area: "M40 5H80",
    ray: (t) => [[6, 22], [44, 44], t > 0.7 ? [62, 25] : [60 + 19 * t, 5]],
    lesson: "From the edge of a shadow, only a part of the lamp can be seen. Shadow rays spread over the lamp find " +
      "how large a part. Larger lamps, and things further from the ground, give softer shadows.",
  },
  defocus: {
    over: "the lens",
    ground: "M62 3V45M14 5q7 19 0 38q-7-19 0-38",
    area: "M14 7V41",
    ray: (t) => [[14, 24 + 16 * t], [92, 24 - 10 * t]],
    lesson: "Rays leave from all over the lens and meet at the distance of focus. Nearer and further they are apart, " +
      "so a point becomes a disc in the shape of the aperture. Click the picture to focus.",
    lack: (values) => values.f_stop === null && "The lens is a pinhole now: open the aperture.",
  },
  motion: {
    over: "the shutter",
    ray: (t) => [[8, 24], [72, 24 + 15 * t]],
    ghost: (t) => `M72 ${24 + 15 * t}a6 6 0 0 1 12 0a6 6 0 0 1-12 0`,
    lesson: "Each ray is traced at its own moment while the shutter is open, and meets things where they are then. " +
      "So shadows and reflections streak too.",
    lack: (values, contents) =>
      (contents.duration === 0 && "Nothing moves in this scene.") ||
      (values.shutter[0] === values.shutter[1] && "The shutter takes no time now: slow it down."),
  },
};

export const CHOICES = {
  sobol: "Even in every dimension and at every count, so the noise falls soonest.",
  jitter: "One random point in each cell of a grid. It turns false rings into fine noise.",
  poisson: "Random, but no two points are close, like the cells at the rim of the retina.",
  grid: "Regular points make false rings of fine detail, and copies in place of a blur.",
  random: "Clumps and gaps: no false rings, but the most noise.",
  path: "Follows all light, also from one matte surface to the next.",
  classic: "Cook, Porter and Carpenter's recipe of 1984: no light passes between matte surfaces.",
  auto: "Rays go where they lower the error most. The sample map shows where.",
  edges: "One ray to each pixel, then more only where the edge map is lit.",
  off: "Every pixel gets the same number of rays, needed or not.",
};

export const HINTS = {
  picture: () => "Drag to orbit, with Shift to pan. Scroll to zoom. Click to focus.",
  edges: () => "Lit pixels differ from a neighbour. Adaptive “edges” spends its rays on these alone.",
  samples: (most) => `Camera rays in each pixel: from none in black to ${most} in pale yellow.`,
};
