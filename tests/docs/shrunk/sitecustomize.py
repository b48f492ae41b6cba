"""The package, with tiny pictures. Python runs this as it starts."""

import sfumato


def shrunk(render):
    return lambda scene, **options: render(scene, **options | {"size": (32, 18), "samples": 16, "denoise": False})


sfumato.render = shrunk(sfumato.render)
sfumato.render_frames = shrunk(sfumato.render_frames)
