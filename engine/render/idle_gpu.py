"""Finds a GPU that the machine has and OpenGL is not using, and guesses why."""

import os
from ctypes.util import find_library
from pathlib import Path

FORCING_VARIABLES = (
    "LIBGL_ALWAYS_SOFTWARE",
    "GALLIUM_DRIVER",
    "MESA_LOADER_DRIVER_OVERRIDE",
    "__EGL_VENDOR_LIBRARY_FILENAMES",
    "__EGL_VENDOR_LIBRARY_DIRS",
)
VENDOR_FOLDERS = ("usr/share/glvnd/egl_vendor.d", "etc/glvnd/egl_vendor.d")


def why_idle(root: Path = Path("/")) -> str | None:
    """The likeliest reason that a GPU under `root` gives no OpenGL. None if there is no GPU."""
    nvidia = sorted(root.glob("dev/nvidia[0-9]*"))
    nodes = nvidia or sorted(root.glob("dev/dri/renderD*"))
    if not nodes:
        return None
    if forced := next((name for name in FORCING_VARIABLES if name in os.environ), None):
        return f"{forced} is set; unset it"
    if not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
        return f"this user may not open {nodes[0]}; join the group that owns it, usually `render` or `video`"
    if not nvidia:
        return f"Mesa has no driver for {nodes[0]}; install or upgrade libgl1-mesa-dri"
    if not find_library("EGL_nvidia"):
        return (
            "NVIDIA's driver is installed without its EGL library, libEGL_nvidia.so.0; install libnvidia-gl "
            "or libegl-nvidia0, or start the container with NVIDIA_DRIVER_CAPABILITIES=all"
        )
    if not any(any((root / folder).glob("*nvidia*.json")) for folder in VENDOR_FOLDERS):
        return f"no file in /{VENDOR_FOLDERS[0]} names libEGL_nvidia.so.0; add the driver's 10_nvidia.json"
    return "NVIDIA's EGL library does not start; check with nvidia-smi that it matches the kernel's driver"
