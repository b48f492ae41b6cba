"""OSPRay's path tracer. Options but `adaptive` and `denoiser_quality` are parameters of its renderer."""

import functools
import math
from collections.abc import Callable
from ctypes import c_float
from typing import Any

import numpy as np
from PIL import Image

from ..scenes.flat import BLACK, WHITE, Array, Camera, Color, Light, Material, Mesh, Scene, Sphere, translation
from . import ospray_api as osp
from .ospray_api import Channel, Handle, Type
from .protocol import THREADS, Picture, Request, serve, timed

BOX_FILTER = 1
RGB8, SRGB, RGB32F, R8 = 3, 4, 5, 6
RADIANCE, IRRADIANCE, INTENSITY = 0, 1, 2
DENOISER_QUALITY = {"medium": 5, "high": 6}
FIRST_FRAMES, MOST_FRAMES = 4, 32  # of an adaptive render, each with an eighth of the samples asked for


def load(scene: Scene) -> Callable[[Request], Picture]:
    osp.start(THREADS)
    world = _world(scene)

    def render(request: Request) -> Picture:
        options = dict(request.options)
        adaptive, quality = options.pop("adaptive"), DENOISER_QUALITY[options.pop("denoiser_quality")]
        adaptive = adaptive if request.samples >= 8 else 0
        renderer = osp.new(
            Type.Renderer,
            "pathtracer",
            pixelSamples=request.samples // 8 if adaptive else request.samples,
            pixelFilter=osp.enum(BOX_FILTER),
            maxPathLength=scene.bounces,
            minContribution=0.0,
            geometryLights=False,  # only small details glow, and they light nothing
            **options,
        )
        # OSPRay has no seed, but scrambles each pixel by its place: mirrored pictures are independent.
        # Seeds 0 and 1, those of the references, share their mirroring with no other.
        mirroring = request.seed if request.seed < 2 else 2 + request.seed % 2
        flip_x, flip_y = mirroring % 2, mirroring // 2
        camera = _camera(scene.camera, request.width / request.height, np.array([flip_x, flip_y]))
        channels = Channel.COLOR | (Channel.ACCUM | Channel.VARIANCE if adaptive else 0)
        channels |= Channel.NORMAL | Channel.ALBEDO if request.denoise else 0
        frame = osp.frame_buffer(request.width, request.height, channels)
        frames = MOST_FRAMES if adaptive else 1
        with timed() as picture:
            for index in range(frames):
                if index == FIRST_FRAMES:  # tiles stop at this share of the worst one's error
                    renderer.commit(varianceThreshold=adaptive * osp.call("ospGetVariance", frame, returns=c_float))
                if request.denoise and index == frames - 1:
                    frame.commit(imageOperation=[osp.new(Type.ImageOperation, "denoiser", quality=osp.enum(quality))])
                osp.render_frame(frame, renderer, camera, world)
            pixels = osp.colors(frame, request.width, request.height)
        osp.call("ospRelease", frame)
        picture.pixels = pixels[:: 1 if flip_y else -1, :: -1 if flip_x else 1]
        return picture

    return render


def _motion(matrix: Array, travel: Array) -> dict[str, Any]:
    if not travel.any():
        return {"transform": osp.affine(matrix)}
    ends = [osp.affine(end).memory.ravel() for end in (matrix, translation(travel) @ matrix)]
    return {"motion__transform": osp.data(np.array(ends), Type.AFFINE3F)}


def _camera(spec: Camera, aspect: float, flips: Array) -> Handle:
    return osp.new(
        Type.Camera,
        "perspective",
        direction=(0, 0, -1),
        up=(0, 1, 0),
        fovy=math.degrees(2 * math.atan(spec.half_width / aspect)),
        aspect=aspect,
        apertureRadius=float(spec.lens_radius),
        focusDistance=spec.focus_distance,
        imageStart=flips,
        imageEnd=1 - flips,
        shutter=osp.Value(Type.BOX1F, np.array([0, 1], "f4")),
        **_motion(spec.matrix, spec.travel),
    )


def _world(scene: Scene) -> Handle:
    def instance(group: Handle, **placing: Any) -> Handle:
        return osp.new(Type.Instance, group=group, **placing)

    still = [_sphere(sphere) for sphere in scene.spheres if not sphere.travel.any()]
    instances = [instance(osp.new(Type.Group, geometry=still + [_mesh(mesh) for mesh in scene.meshes]))]
    for sphere in scene.spheres:
        if sphere.travel.any():
            group = osp.new(Type.Group, geometry=[_sphere(sphere)])
            instances.append(instance(group, **_motion(np.eye(4), sphere.travel)))
    for crowd in scene.crowds:
        group = osp.new(Type.Group, geometry=[_mesh(mesh) for mesh in crowd.meshes])
        instances += [instance(group, transform=osp.affine(matrix)) for matrix in crowd.matrices]

    lights = [_light(light) for light in scene.lights]
    if scene.sky.ndim > 1:
        sky = _texture(scene.sky, RGB32F)
        lights.append(osp.new(Type.Light, "hdri", map=sky, up=(0, 1, 0), direction=(0, 0, -1)))
    elif scene.sky.any():
        lights.append(osp.new(Type.Light, "ambient", color=scene.sky, intensityQuantity=osp.enum(RADIANCE)))
    return osp.new(Type.World, instance=instances, light=lights)


def _sphere(spec: Sphere) -> Handle:
    geometry = osp.new(Type.Geometry, "sphere", sphere__position=osp.data(spec.centre[None]), radius=float(spec.radius))
    return osp.new(Type.GeometricModel, geometry=geometry, material=_material(spec.material))


def _mesh(spec: Mesh) -> Handle:
    geometry = osp.new(
        Type.Geometry,
        "mesh",
        index=osp.data(spec.triangles),
        vertex__normal=None if spec.normals is None else osp.data(spec.normals),
        vertex__texcoord=None if spec.uvs is None else osp.data(spec.uvs),
        vertex__position=osp.data(spec.poses[0]),
        motion__vertex__position=[osp.data(pose) for pose in spec.poses] if len(spec.poses) > 1 else None,
    )
    return osp.new(Type.GeometricModel, geometry=geometry, material=_material(spec.material))


def _texture(texels: Array, texel_format: int) -> Handle:
    return osp.new(Type.Texture, "texture2d", format=osp.enum(texel_format), data=osp.data(texels[::-1]))


@functools.cache
def _material(spec: Material) -> Handle:
    """The cheapest material that can express this one."""

    def make(kind: str, **values: float | Color | str | None) -> Handle:
        parameters: dict[str, Any] = {}
        for name, value in values.items():
            if isinstance(value, str):
                texels = np.atleast_3d(np.asarray(Image.open(value)))
                texel_format = R8 if texels.shape[2] == 1 else RGB8 if value == spec.normal else SRGB
                parameters[f"map_{name}"] = _texture(texels, texel_format)
                value = WHITE if texel_format == SRGB else 1
            parameters[name] = float(value) if type(value) is int else value
        return osp.new(Type.Material, kind, **parameters)

    if spec.is_matte:
        return make("obj", kd=spec.color)
    if spec.transmission and not spec.roughness:
        return make("thinGlass" if spec.thin else "glass", eta=spec.ior, attenuationColor=spec.color)
    if spec.metallic == 1:
        return make("alloy", color=spec.color, roughness=spec.roughness)
    return make(
        "principled",
        baseColor=spec.color,
        roughness=spec.roughness,
        metallic=spec.metallic,
        ior=spec.ior,
        transmission=spec.transmission,
        baseNormal=spec.normal,
        coat=spec.clearcoat,
        sheen=float(spec.sheen != BLACK),
        sheenColor=spec.sheen,
        sheenRoughness=spec.sheen_roughness,
        emissiveColor=spec.emission,
    )


def _light(spec: Light) -> Handle:
    right, up, back, position = spec.matrix[:3].T
    shape: dict[str, Any]
    if spec.kind == "rectangle":
        across, along = up * spec.size[1], right * spec.size[0]
        kind, shape = "quad", {"position": position - (across + along) / 2, "edge1": across, "edge2": along}
    elif spec.kind == "sun":
        kind, shape = "distant", {"direction": -back, "angularDiameter": float(spec.size[0])}
    else:
        kind, shape = "sphere", {"position": position, "radius": float(spec.size[0])}
    quantity = {"sun": IRRADIANCE, "point": INTENSITY}.get(spec.kind, RADIANCE)
    return osp.new(Type.Light, kind, color=spec.value, intensityQuantity=osp.enum(quantity), visible=False, **shape)


if __name__ == "__main__":
    serve(load)
