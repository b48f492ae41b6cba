# Written by python/tools/stubs.py.

from collections.abc import Iterable
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from . import _core
from ._arguments import PathLike
from ._bitmap import Bitmap
from ._table import Key, Table

KEYWORDS: list[_core.Option]

def describe(option: _core.Option) -> str: ...

class Options(TypedDict, total=False):
    size: ArrayLike | None
    """Width and height in pixels. Default: 1280x720, or the shape of a model's own camera."""
    exposure: float | str | None
    """Each stop doubles the brightness of a PNG or JPEG. Default: 0."""
    tonemap: Literal["neutral", "agx", "none"] | None
    """How light too bright for a screen is shown. neutral (Khronos PBR Neutral) keeps colours true, agx fades them
    toward white as film does, and none clips. Choices: neutral, agx, none. Default: neutral."""
    filter: Literal["box", "gaussian", "blackman-harris"] | None
    """How a pixel's rays are spread about its centre. Choices: box, gaussian, blackman-harris. Default: blackman-
    harris; box with edges or classic."""
    transparent: bool | None
    """The environment lights the scene but is not drawn. The studio's floor keeps its shadow. Default: off."""
    background: ArrayLike | None
    """The colour to show in place of the environment: '#rrggbb', or linear R,G,B, or one number."""
    samples: float | str | None
    """Camera rays a pixel: on average with adaptive auto, at each edge pixel with edges, exactly with off. Of samples,
    noise and time, the first one reached ends the render. Default: enough for a clean picture; 16 with edges or
    classic."""
    noise: float | str | None
    """Stop when the RMS error of displayed values, before denoising, is this low. 0.01 is 40 dB."""
    time: float | str | None
    """Stop by then."""
    denoise: bool | None
    """Remove what noise is left, with Open Image Denoise. Default: on; off with edges or classic."""
    bounces: int | None
    """The most surfaces at which light scatters on its way to the camera. 1 is direct light. Default: 16."""
    clamp: float | str | None
    """Limit the radiance of one sample. This removes sparkles, and darkens the picture."""
    passes: Iterable[str] | None
    """Also make these: as layers of an EXR, or as files beside any other picture. Choices: depth, distance, normal,
    albedo, id, flow, motion, sharp, noisy, samples."""
    studio: Literal["auto", "on", "off"] | None
    """Soft light, a backdrop and a floor that takes the shadow. auto adds it where nothing lights the scene. Choices:
    auto, on, off. Default: auto."""
    look: Literal["studio", "outdoor", "white", "clay"] | None
    """The kind of studio: soft lamps, sun and sky, pure white for papers, or all in one matte material. Choices:
    studio, outdoor, white, clay. Default: studio."""
    environment: PathLike | ArrayLike | Bitmap | None
    """Light the scene with an equirectangular map (.hdr or .exr). Sets environment.file."""
    view: ArrayLike | None
    """Frame the geometry from this many degrees round from +Z toward +X, and up; or from the front, back, left, right
    or top."""
    camera: str | float | None
    """Look through this camera of a model's own, by name or number. Default: the first."""
    clip: str | float | None
    """Play this animation of a model's own, by name or number. Default: the first."""
    variant: str | float | None
    """Use this set of a model's materials, by name or number."""
    focal_length: float | str | None
    """A longer lens sees a narrower view. Default: 50, or that of a model's own camera."""
    sensor_width: float | str | None
    """The sensor spans the picture's width. Default: 36."""
    projection: Literal["perspective", "orthographic", "panorama"] | None
    """orthographic keeps parallel lines parallel, and panorama sees all round. Choices: perspective, orthographic,
    panorama. Default: perspective, or that of a model's own camera."""
    view_width: float | str | None
    """How much an orthographic picture takes in from side to side."""
    f_stop: float | str | None
    """Depth of field. The lens is the focal length over N wide, so 1.4 blurs much and 16 little. Default: a pinhole."""
    focus: str | float | None
    """The distance or the object that is sharp. Sets camera.focus_distance or camera.focus_on. Default: what the camera
    looks at."""
    blades: int | None
    """The sides of the aperture, and so of blurred highlights: 3 or more, or 0 for round. Default: 0."""
    shutter: ArrayLike | None
    """Motion blur. How long the shutter is open, such as 1/50, or when it opens and closes after the frame's time.
    Default: 0; half a frame in a sequence."""
    shutter_curve: Literal["box", "triangle"] | None
    """box opens and closes at once; triangle does so gradually, and streaks fade at their ends. Choices: box, triangle.
    Default: box."""
    rolling_shutter: float | str | None
    """How much later the bottom row is exposed than the top. Default: 0."""
    intrinsics: ArrayLike | None
    """OpenCV's camera matrix, in pixels of the given size. The centre of the top left pixel is 0,0."""
    distortion: ArrayLike | None
    """OpenCV's distortion coefficients."""
    rvec: ArrayLike | None
    """OpenCV's rotation from the world to the camera: its axis times its angle in radians."""
    tvec: ArrayLike | None
    """OpenCV's translation from the world to the camera, in metres."""
    at: float | str | None
    """The moment to show. Default: 0."""
    frames: ArrayLike | None
    """Render a sequence, from frame A to frame B inclusive. Frame k is at k / fps seconds."""
    turntable: int | None
    """Render one full turn in N frames."""
    fps: float | str | None
    """Frames a second. Default: 24."""
    without: Iterable[str] | None
    """Make these effects sharp. motion is then held at the middle of the shutter. Choices: antialias, gloss,
    translucency, penumbra, defocus, motion."""
    method: Literal["path", "classic"] | None
    """path follows all light. classic is the recipe of Cook, Porter and Carpenter, which passes none between matte
    surfaces. Choices: path, classic. Default: path."""
    shadow_rays: int | None
    """Rays toward the lights, at the first surface that is lit. Default: 1; 4 with classic."""
    gloss_rays: int | None
    """Rays about the mirror direction, at the first glossy surface. Default: 1; 4 with classic."""
    transmission_rays: int | None
    """Rays about the refracted direction, at the first glass. Default: 1; 4 with classic."""
    sampler: Literal["sobol", "jitter", "poisson", "grid", "random"] | None
    """The pattern of the samples, in the pixel and in every other dimension. Choices: sobol, jitter, poisson, grid,
    random. Default: sobol."""
    lens: Literal["thin", "cone"] | None
    """thin sends rays from points on a lens. cone spreads them from the eye, and is wrong at silhouettes. Choices:
    thin, cone. Default: thin."""
    adaptive: Literal["auto", "edges", "off"] | None
    """Where rays go. auto: where they lower the error most. edges: one to each pixel, then more where the colour
    changes. off: the same number everywhere. Choices: auto, edges, off. Default: auto."""
    edge_threshold: float | str | None
    """The step in a displayed channel, between neighbouring pixels, that counts as an edge. Default: 0.05."""
    mask: PathLike | None
    """Use this picture as the edge map of adaptive edges: white pixels get more rays."""
    seed: int | None
    """Another seed gives other noise. One seed gives the same pixels on any number of threads. Default: 0."""
    threads: int | None
    """Threads to load and render with. Default: one for each core allowed."""
    shard: ArrayLike | None
    """Render part I of N, counted from 0: an EXR of the whole frame, with its own samples and 1/N of the budget. The
    merge command joins the parts."""

class SettingsOptions(Table):
    size: Key[tuple[float, ...] | None]
    """Width and height in pixels. Default: 1280x720, or the shape of a model's own camera."""
    exposure: Key[float]
    """Each stop doubles the brightness of a PNG or JPEG. Default: 0."""
    tonemap: Key[Literal["neutral", "agx", "none"]]
    """How light too bright for a screen is shown. neutral (Khronos PBR Neutral) keeps colours true, agx fades them
    toward white as film does, and none clips. Choices: neutral, agx, none. Default: neutral."""
    filter: Key[Literal["box", "gaussian", "blackman-harris"] | None]
    """How a pixel's rays are spread about its centre. Choices: box, gaussian, blackman-harris. Default: blackman-
    harris; box with edges or classic."""
    transparent: Key[bool]
    """The environment lights the scene but is not drawn. The studio's floor keeps its shadow. Default: off."""
    background: Key[tuple[float, ...] | None]
    """The colour to show in place of the environment: '#rrggbb', or linear R,G,B, or one number."""
    samples: Key[float | None]
    """Camera rays a pixel: on average with adaptive auto, at each edge pixel with edges, exactly with off. Of samples,
    noise and time, the first one reached ends the render. Default: enough for a clean picture; 16 with edges or
    classic."""
    noise: Key[float | None]
    """Stop when the RMS error of displayed values, before denoising, is this low. 0.01 is 40 dB."""
    time: Key[float | None]
    """Stop by then."""
    denoise: Key[bool | None]
    """Remove what noise is left, with Open Image Denoise. Default: on; off with edges or classic."""
    bounces: Key[int]
    """The most surfaces at which light scatters on its way to the camera. 1 is direct light. Default: 16."""
    clamp: Key[float | None]
    """Limit the radiance of one sample. This removes sparkles, and darkens the picture."""
    passes: Key[
        tuple[
            Literal["depth", "distance", "normal", "albedo", "id", "flow", "motion", "sharp", "noisy", "samples"], ...
        ]
    ]
    """Also make these: as layers of an EXR, or as files beside any other picture. Choices: depth, distance, normal,
    albedo, id, flow, motion, sharp, noisy, samples."""
    studio: Key[Literal["auto", "on", "off"]]
    """Soft light, a backdrop and a floor that takes the shadow. auto adds it where nothing lights the scene. Choices:
    auto, on, off. Default: auto."""
    look: Key[Literal["studio", "outdoor", "white", "clay"]]
    """The kind of studio: soft lamps, sun and sky, pure white for papers, or all in one matte material. Choices:
    studio, outdoor, white, clay. Default: studio."""
    view: Key[tuple[float, ...] | None]
    """Frame the geometry from this many degrees round from +Z toward +X, and up; or from the front, back, left, right
    or top."""
    camera: Key[str | None]
    """Look through this camera of a model's own, by name or number. Default: the first."""
    clip: Key[str | None]
    """Play this animation of a model's own, by name or number. Default: the first."""
    variant: Key[str | None]
    """Use this set of a model's materials, by name or number."""
    at: Key[float]
    """The moment to show. Default: 0."""
    frames: Key[tuple[float, ...] | None]
    """Render a sequence, from frame A to frame B inclusive. Frame k is at k / fps seconds."""
    turntable: Key[int | None]
    """Render one full turn in N frames."""
    fps: Key[float]
    """Frames a second. Default: 24."""
    without: Key[tuple[Literal["antialias", "gloss", "translucency", "penumbra", "defocus", "motion"], ...]]
    """Make these effects sharp. motion is then held at the middle of the shutter. Choices: antialias, gloss,
    translucency, penumbra, defocus, motion."""
    method: Key[Literal["path", "classic"]]
    """path follows all light. classic is the recipe of Cook, Porter and Carpenter, which passes none between matte
    surfaces. Choices: path, classic. Default: path."""
    shadow_rays: Key[int | None]
    """Rays toward the lights, at the first surface that is lit. Default: 1; 4 with classic."""
    gloss_rays: Key[int | None]
    """Rays about the mirror direction, at the first glossy surface. Default: 1; 4 with classic."""
    transmission_rays: Key[int | None]
    """Rays about the refracted direction, at the first glass. Default: 1; 4 with classic."""
    sampler: Key[Literal["sobol", "jitter", "poisson", "grid", "random"]]
    """The pattern of the samples, in the pixel and in every other dimension. Choices: sobol, jitter, poisson, grid,
    random. Default: sobol."""
    lens: Key[Literal["thin", "cone"]]
    """thin sends rays from points on a lens. cone spreads them from the eye, and is wrong at silhouettes. Choices:
    thin, cone. Default: thin."""
    adaptive: Key[Literal["auto", "edges", "off"]]
    """Where rays go. auto: where they lower the error most. edges: one to each pixel, then more where the colour
    changes. off: the same number everywhere. Choices: auto, edges, off. Default: auto."""
    edge_threshold: Key[float]
    """The step in a displayed channel, between neighbouring pixels, that counts as an edge. Default: 0.05."""
    mask: Key[str | None]
    """Use this picture as the edge map of adaptive edges: white pixels get more rays."""
    seed: Key[int]
    """Another seed gives other noise. One seed gives the same pixels on any number of threads. Default: 0."""
    threads: Key[int | None]
    """Threads to load and render with. Default: one for each core allowed."""
    shard: Key[tuple[float, ...] | None]
    """Render part I of N, counted from 0: an EXR of the whole frame, with its own samples and 1/N of the budget. The
    merge command joins the parts."""

class CameraOptions(Table):
    focal_length: Key[float | None]
    """A longer lens sees a narrower view. Default: 50, or that of a model's own camera."""
    sensor_width: Key[float]
    """The sensor spans the picture's width. Default: 36."""
    projection: Key[Literal["perspective", "orthographic", "panorama"] | None]
    """orthographic keeps parallel lines parallel, and panorama sees all round. Choices: perspective, orthographic,
    panorama. Default: perspective, or that of a model's own camera."""
    view_width: Key[float | None]
    """How much an orthographic picture takes in from side to side."""
    f_stop: Key[float | None]
    """Depth of field. The lens is the focal length over N wide, so 1.4 blurs much and 16 little. Default: a pinhole."""
    blades: Key[int]
    """The sides of the aperture, and so of blurred highlights: 3 or more, or 0 for round. Default: 0."""
    shutter: Key[tuple[float, ...] | None]
    """Motion blur. How long the shutter is open, such as 1/50, or when it opens and closes after the frame's time.
    Default: 0; half a frame in a sequence."""
    shutter_curve: Key[Literal["box", "triangle"]]
    """box opens and closes at once; triangle does so gradually, and streaks fade at their ends. Choices: box, triangle.
    Default: box."""
    rolling_shutter: Key[float]
    """How much later the bottom row is exposed than the top. Default: 0."""
    intrinsics: Key[tuple[float, ...] | None]
    """OpenCV's camera matrix, in pixels of the given size. The centre of the top left pixel is 0,0."""
    distortion: Key[tuple[float, ...] | None]
    """OpenCV's distortion coefficients."""
    rvec: Key[tuple[float, ...] | None]
    """OpenCV's rotation from the world to the camera: its axis times its angle in radians."""
    tvec: Key[tuple[float, ...] | None]
    """OpenCV's translation from the world to the camera, in metres."""
