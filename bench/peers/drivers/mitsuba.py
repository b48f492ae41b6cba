"""Mitsuba 3's path tracer. It has no motion blur and no denoiser for the CPU."""

import functools
import math
from collections.abc import Callable
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

from ..scenes.flat import Array, Color, Light, Material, Mesh, Scene
from .protocol import THREADS, Options, Picture, Request, serve, timed

Plugin = dict[str, Any]
HALF_TURN = np.diag([-1.0, 1, -1, 1])  # Mitsuba's cameras, lights and maps face +Z


def load(scene: Scene) -> Callable[[Request], Picture]:
    dr.set_thread_count(THREADS)
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    # Hiding lights from the camera hides the sky too, so an even one is put back through alpha.
    hidden = scene.sky.ndim == 1 and any(light.kind in ("rectangle", "sphere") for light in scene.lights)

    @functools.cache
    def world(variant: str, weighted_lights: bool) -> Any:
        return mi.load_dict({"type": "scene", **_shapes(scene), **_emitters(scene, weighted_lights)})

    def render(request: Request) -> Picture:
        options = request.options
        mi.set_variant(options["variant"])
        built, sensor = world(options["variant"], options["weighted_lights"]), _sensor(scene, request)
        path = {"type": "path", "max_depth": scene.bounces + 1, "rr_depth": options["rr_depth"]}
        integrator = mi.load_dict({**path, "hide_emitters": hidden})
        compiled = options["variant"].startswith("llvm")
        for _ in range(2 if request.rehearse and compiled else 1):
            dr.kernel_history_clear()
            with timed() as picture:
                rgba = np.array(integrator.render(built, sensor, seed=request.seed))
        if compiled:  # tracing and compiling the kernels is set-up
            picture.seconds = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000
        picture.pixels = rgba[..., :3] + ((1 - rgba[..., 3:]) * scene.sky if hidden else 0)
        return picture

    return render


def _transform(matrix: Array) -> Any:
    return mi.ScalarTransform4f(matrix.tolist())


def _sensor(scene: Scene, request: Request) -> Any:
    camera = scene.camera
    lens: Options = {"type": "thinlens", "aperture_radius": camera.lens_radius, "focus_distance": camera.focus_distance}
    film = {"width": request.width, "height": request.height, "pixel_format": "rgba", "rfilter": {"type": "box"}}
    return mi.load_dict(
        {
            **(lens if camera.lens_radius else {"type": "perspective"}),
            "fov": math.degrees(2 * math.atan(camera.half_width)),
            "to_world": _transform(camera.matrix @ HALF_TURN),
            "film": {"type": "hdrfilm", **film},
            "sampler": {"type": request.options["sampler"], "sample_count": request.samples},
        }
    )


def _shapes(scene: Scene) -> Plugin:
    bsdf = functools.cache(lambda material: mi.load_dict(_bsdf(material)))
    shapes = [_mesh(mesh, bsdf(mesh.material)) for mesh in scene.meshes]
    for ball in scene.spheres:
        shapes.append(
            {"type": "sphere", "center": ball.centre.tolist(), "radius": ball.radius, "bsdf": bsdf(ball.material)}
        )
    for crowd in scene.crowds:
        parts = {f"part{i}": _mesh(mesh, bsdf(mesh.material)) for i, mesh in enumerate(crowd.meshes)}
        group = mi.load_dict({"type": "shapegroup", **parts})
        shapes.append(group)
        shapes += [{"type": "instance", "group": group, "to_world": _transform(matrix)} for matrix in crowd.matrices]
    return {f"shape{i}": shape for i, shape in enumerate(shapes)}


def _mesh(spec: Mesh, bsdf: Any) -> Any:
    properties = mi.Properties()
    properties["bsdf"], properties["face_normals"] = bsdf, spec.normals is None
    mesh = mi.Mesh(
        "mesh", spec.poses.shape[1], len(spec.triangles), properties, spec.normals is not None, spec.uvs is not None
    )
    parameters = mi.traverse(mesh)
    parameters["vertex_positions"], parameters["faces"] = spec.poses[0].ravel(), spec.triangles.ravel()
    if spec.uvs is not None:
        parameters["vertex_texcoords"] = (spec.uvs * (1, -1)).astype("f4").ravel()
    parameters.update()
    if spec.normals is not None:  # after the update, which works out normals of its own
        parameters["vertex_normals"] = spec.normals.ravel()
        parameters.update()
    return mesh


def _texture(value: float | Color | Array | str, raw: bool = False) -> Plugin | float:
    if isinstance(value, str):
        return {"type": "bitmap", "filename": value, "raw": raw}
    return float(value) if isinstance(value, int | float) else {"type": "rgb", "value": [float(x) for x in value]}


def _bsdf(spec: Material) -> Plugin:
    """The cheapest plugin that can express the material."""
    color = _texture(spec.color)
    bsdf: Plugin
    if isinstance(spec.roughness, str) or isinstance(spec.metallic, str):
        maps = {"roughness": _texture(spec.roughness, raw=True), "metallic": _texture(spec.metallic, raw=True)}
        bsdf = {"type": "principled", "base_color": color, "eta": spec.ior, **maps}
    elif spec.is_matte:
        bsdf = {"type": "diffuse", "reflectance": color}
    else:
        rough, facets = ("rough", {"distribution": "ggx", "alpha": spec.roughness**2}) if spec.roughness else ("", {})
        indices = {"int_ior": spec.ior, "ext_ior": 1.0}
        if spec.transmission:
            kind = "thindielectric" if spec.thin else f"{rough}dielectric"
            return {"type": kind, "specular_transmittance": color, **indices, **facets}
        if spec.metallic:  # with an index of 1, this absorption reflects the colour head on
            reflectance = np.minimum(np.array(spec.color), 0.999)
            absorption = _texture(2 * np.sqrt(reflectance / (1 - reflectance)))
            bsdf = {"type": f"{rough}conductor", "eta": 1.0, "k": absorption, **facets}
        else:
            bsdf = {"type": f"{rough}plastic", "diffuse_reflectance": color, **indices, **facets}
    if spec.normal:
        bsdf = {"type": "normalmap", "normalmap": _texture(spec.normal, raw=True), "bsdf": bsdf}
    return {"type": "twosided", "bsdf": bsdf}


def _emitters(scene: Scene, weighted: bool) -> Plugin:
    """If weighted, each is picked in proportion to roughly the light that it brings to the point in focus."""
    camera = scene.camera
    focus = camera.matrix[:3, 3] - camera.focus_distance * camera.matrix[:3, 2]
    emitters = [_emitter(light, _irradiance(light, focus) if weighted else 1) for light in scene.lights]
    weight = {"sampling_weight": math.pi * float(scene.sky.mean()) if weighted else 1.0}
    if scene.sky.ndim > 1:
        sky = {"bitmap": mi.Bitmap(scene.sky), "to_world": _transform(HALF_TURN), "mis_compensation": weighted}
        emitters.append({"type": "envmap", **sky, **weight})
    elif scene.sky.any():
        emitters.append({"type": "constant", "radiance": _texture(scene.sky), **weight})
    return {f"emitter{i}": emitter for i, emitter in enumerate(emitters)}


def _irradiance(light: Light, point: Array) -> float:
    if light.kind == "sun":
        return float(light.value.mean())
    area = {"rectangle": math.prod(light.size), "sphere": math.pi * light.size[0] ** 2, "point": 1}[light.kind]
    return float(light.value.mean() * area / np.sum((light.matrix[:3, 3] - point) ** 2))


def _emitter(light: Light, weight: float) -> Plugin:
    value, matrix, picked = _texture(light.value), light.matrix @ HALF_TURN, {"sampling_weight": float(weight)}
    if light.kind == "sun":
        return {"type": "directional", "irradiance": value, "to_world": _transform(matrix), **picked}
    if light.kind == "point":
        return {"type": "point", "intensity": value, "to_world": _transform(matrix), **picked}
    scale = [light.size[0] / 2, light.size[1] / 2, 1] if light.kind == "rectangle" else [light.size[0]] * 3
    emitter = {"type": "area", "radiance": value, **picked}
    return {"type": light.kind, "to_world": _transform(matrix @ np.diag([*scale, 1])), "emitter": emitter}


if __name__ == "__main__":
    serve(load)
