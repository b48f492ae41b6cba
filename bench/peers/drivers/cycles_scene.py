"""Builds a flat scene in Blender. The shutter is open from frame 0 to frame 1."""

import functools
import math

import bpy
import numpy as np

from ..scenes.flat import BLACK, Array, Camera, Color, Light, Material, Mesh, Scene, Sphere, translation

# Z is up in Blender, and the centre of its environment maps is +X.
TO_BLENDER = np.array([[0.0, 0, -1, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
STILL = np.zeros(3)


def build(scene: Scene) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.preferences.edit.keyframe_new_interpolation_type = "LINEAR"
    for sphere in scene.spheres:
        _add_sphere(sphere)
    for mesh in scene.meshes:
        _add(_mesh([mesh]), np.eye(4), poses=mesh.poses)
    for crowd in scene.crowds:
        data = _mesh(crowd.meshes)
        for matrix in crowd.matrices:
            _add(data, matrix)
    for light in scene.lights:
        _add(_light(light), light.matrix).visible_camera = False
    bpy.context.scene.camera = _add(_camera(scene.camera), scene.camera.matrix, scene.camera.travel)
    _set_sky(scene.sky)
    bpy.context.scene.frame_set(0)


def _add(data: bpy.types.ID, matrix: Array, travel: Array = STILL, poses: Array | None = None) -> bpy.types.Object:
    node = bpy.data.objects.new("node", data)
    bpy.context.scene.collection.objects.link(node)
    node.matrix_basis = (TO_BLENDER @ matrix).T.tolist()
    if travel.any():
        for frame in (0, 1):
            node.location = (TO_BLENDER @ translation(frame * travel) @ matrix)[:3, 3]
            node.keyframe_insert("location", frame=frame)
        bpy.context.scene.render.use_motion_blur = True
    if poses is not None and len(poses) > 1:
        node.shape_key_add()
        for step, positions in enumerate(poses):
            key = node.shape_key_add()
            key.data.foreach_set("co", positions.ravel())
            for other in range(len(poses)):
                key.value = float(other == step)
                key.keyframe_insert("value", frame=other / (len(poses) - 1))
        bpy.context.scene.render.use_motion_blur = True
    return node


def _add_sphere(sphere: Sphere) -> None:
    data = _unit_sphere().copy()
    data.materials.append(_material(sphere.material))
    _add(data, translation(sphere.centre) @ np.diag([*[sphere.radius] * 3, 1]), sphere.travel)


@functools.cache
def _unit_sphere() -> bpy.types.Mesh:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5)
    data = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    data.shade_smooth()
    return data


def _mesh(parts: list[Mesh]) -> bpy.types.Mesh:
    """One mesh, with a material for each part."""
    starts = np.cumsum([0] + [part.poses.shape[1] for part in parts])
    corners = np.concatenate([part.triangles.ravel() + start for part, start in zip(parts, starts, strict=False)])
    counts = [len(part.triangles) for part in parts]
    data = bpy.data.meshes.new("mesh")
    data.vertices.add(starts[-1])
    data.vertices.foreach_set("co", np.concatenate([part.poses[0] for part in parts]).ravel())
    data.loops.add(len(corners))
    data.loops.foreach_set("vertex_index", corners.astype("i4"))
    data.polygons.add(sum(counts))
    data.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype="i4"))
    data.polygons.foreach_set("material_index", np.repeat(np.arange(len(parts), dtype="i4"), counts))
    data.polygons.foreach_set("use_smooth", np.repeat([part.normals is not None for part in parts], counts))
    data.update(calc_edges=True)
    normals = [part.normals for part in parts if part.normals is not None]
    if len(normals) == len(parts):
        data.attributes.new("custom_normal", "FLOAT_VECTOR", "POINT").data.foreach_set(
            "vector", np.concatenate(normals).ravel()
        )
    if uvs := [part.uvs for part in parts if part.uvs is not None]:
        data.uv_layers.new().uv.foreach_set("vector", np.concatenate(uvs)[corners].ravel())
    for part in parts:
        data.materials.append(_material(part.material))
    return data


@functools.cache
def _material(spec: Material) -> bpy.types.Material:
    """Uses the cheapest node that can express the material."""
    material = bpy.data.materials.new("material")
    nodes, links = material.node_tree.nodes, material.node_tree.links

    def feed(socket: bpy.types.NodeSocket, value: float | Color | str, space: str = "Non-Color") -> None:
        if isinstance(value, str):
            texture = nodes.new("ShaderNodeTexImage")
            texture.image = bpy.data.images.load(value)
            texture.image.colorspace_settings.name = space
            links.new(texture.outputs["Color"], socket)
        else:
            socket.default_value = (*value, 1) if isinstance(value, tuple) else value

    inputs: dict[str, float | Color | str]
    if spec.transmission and not spec.thin:
        node, inputs = nodes.new("ShaderNodeBsdfGlass"), {"Roughness": spec.roughness, "IOR": spec.ior}
    elif spec.is_matte:
        node, inputs = nodes.new("ShaderNodeBsdfDiffuse"), {}
    else:
        node = nodes["Principled BSDF"]
        inputs = {
            "Roughness": spec.roughness,
            "Metallic": spec.metallic,
            "IOR": spec.ior,
            "Transmission Weight": spec.transmission,
            "Thin Wall": bool(spec.transmission),
            "Coat Weight": spec.clearcoat,
            "Coat Roughness": 0,
            "Sheen Weight": float(spec.sheen != BLACK),
            "Sheen Tint": spec.sheen,
            "Sheen Roughness": spec.sheen_roughness,
            "Emission Strength": float(spec.emission != BLACK),
        }
        feed(node.inputs["Emission Color"], spec.emission, "sRGB")
        material.cycles.emission_sampling = "NONE"  # only small details glow, and they light nothing
    feed(node.inputs[0], spec.color, "sRGB")
    for name, value in inputs.items():
        feed(node.inputs[name], value)
    if spec.normal:
        normal_map = nodes.new("ShaderNodeNormalMap")
        feed(normal_map.inputs["Color"], spec.normal)
        links.new(normal_map.outputs[0], node.inputs["Normal"])
    links.new(node.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def _light(spec: Light) -> bpy.types.Light:
    light = bpy.data.lights.new("light", {"rectangle": "AREA", "sun": "SUN"}.get(spec.kind, "POINT"))
    strength = float(spec.value.max())
    light.color = spec.value / strength
    if spec.kind == "rectangle":
        light.shape, (light.size, light.size_y) = "RECTANGLE", spec.size
        light.energy = strength * math.prod(spec.size) * math.pi
    elif spec.kind == "sun":
        light.energy, light.angle = strength, math.radians(spec.size[0])
    else:
        light.shadow_soft_size, light.use_soft_falloff = spec.size[0], False
        light.energy = strength * (math.pi * spec.size[0] ** 2 if spec.kind == "sphere" else 1) * 4 * math.pi
    return light


def _camera(spec: Camera) -> bpy.types.Camera:
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.sensor_width, camera.lens = "HORIZONTAL", 36, 18 / spec.half_width
    camera.clip_start, camera.clip_end = spec.focus_distance * 1e-3, spec.focus_distance * 1e4
    if spec.lens_radius:
        camera.dof.use_dof, camera.dof.focus_distance = True, spec.focus_distance
        camera.dof.aperture_fstop = camera.lens / 2000 / spec.lens_radius
    return camera


def _set_sky(sky: Array) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("world")
    color = world.node_tree.nodes["Background"].inputs["Color"]
    if sky.ndim == 1:
        color.default_value = (*sky, 1)
        return
    texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.new("sky", sky.shape[1], sky.shape[0], float_buffer=True)
    texture.image.pixels.foreach_set(np.dstack([sky[::-1], np.ones(sky.shape[:2], "f4")]).ravel())
    world.node_tree.links.new(texture.outputs[0], color)
