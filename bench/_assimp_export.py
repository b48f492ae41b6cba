"""Converts a model with the Assimp that a program is linked to: PROGRAM MODEL FORMAT:EXTENSION...

It is a process of its own, since NumPy may load an older C++ runtime than Assimp needs.
"""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

program, model, *formats = sys.argv[1:]
assimp = ctypes.CDLL(re.findall(r"libassimp\S* => (.+) \(", subprocess.check_output(["ldd", program], text=True))[0])
assimp.aiImportFile.restype = ctypes.c_void_p
scene = ctypes.c_void_p(assimp.aiImportFile(model.encode(), 0))
for name, extension in (each.split(":") for each in formats):
    if assimp.aiExportScene(scene, name.encode(), bytes(Path(model).with_suffix(f".{extension}")), 0) != 0:
        sys.exit(f"Assimp cannot write {name}")
