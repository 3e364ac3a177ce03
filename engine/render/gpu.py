"""The few OpenGL objects that drawing needs, fed from numpy. All of them need a current context."""

import ctypes
from collections.abc import Callable, Sequence
from functools import partial
from struct import Struct
from typing import Any

import numpy as np
import pyglet
from numpy.typing import ArrayLike, NDArray

# Both are read when pyglet.gl is first imported: one would open a window, the other checks every call.
pyglet.options.shadow_window = False
pyglet.options.debug_gl = False

import pyglet.gl  # noqa: E402

gl: Any = pyglet.gl
Size = tuple[int, int]
Rect = tuple[int, int, int, int]
"""Left, top, width and height in pixels, from the top left."""

GLSL_VERSION = "#version 330 core\n"
LOG_BYTES = 4096


def renderer_name() -> str:
    return (ctypes.cast(gl.glGetString(gl.GL_RENDERER), ctypes.c_char_p).value or b"").decode()


def generate(maker: Any) -> Any:
    handle = gl.GLuint()
    maker(1, handle)
    return handle


class Program:
    """A vertex and a fragment shader, given without their `#version` line."""

    def __init__(self, vertex: str, fragment: str) -> None:
        self.handle = gl.glCreateProgram()
        log = ctypes.create_string_buffer(LOG_BYTES)
        done = gl.GLint()
        for kind, text in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
            shader = gl.glCreateShader(kind)
            source = ctypes.c_char_p((GLSL_VERSION + text).encode())
            gl.glShaderSource(
                shader, 1, ctypes.cast(ctypes.pointer(source), gl.glShaderSource.argtypes[2]), None
            )
            gl.glCompileShader(shader)
            gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS, done)
            if not done.value:
                gl.glGetShaderInfoLog(shader, LOG_BYTES, None, log)
                raise RuntimeError(f"a shader does not compile: {log.value.decode()}")
            gl.glAttachShader(self.handle, shader)
            gl.glDeleteShader(shader)
        gl.glLinkProgram(self.handle)
        gl.glGetProgramiv(self.handle, gl.GL_LINK_STATUS, done)
        if not done.value:
            gl.glGetProgramInfoLog(self.handle, LOG_BYTES, None, log)
            raise RuntimeError(f"a shader does not link: {log.value.decode()}")
        self._uniforms = self._find_uniforms()

    def use(self, **uniforms: "float | tuple[float, ...] | Texture") -> None:
        """Makes it current and sets uniforms. A matrix is flat, by rows. Give all its textures at once."""
        gl.glUseProgram(self.handle)
        unit = 0
        for name, value in uniforms.items():
            uniform = self._uniforms.get(name)
            if uniform is None:
                continue  # The compiler drops a uniform that this variant does not use.
            if isinstance(value, Texture):
                value.bind(unit)
                value, unit = unit, unit + 1
            if value != uniform.value:
                uniform.value = value
                uniform.send(value if isinstance(value, tuple) else (value,))

    def setter(self, name: str) -> Callable[[Sequence[float]], None]:
        """A function that sets one uniform.

        For a uniform that changes with every draw, and that `use` is never given.
        """
        return self._uniforms[name].send

    def _find_uniforms(self) -> dict[str, "_Uniform"]:
        total, count, kind = gl.GLint(), gl.GLint(), gl.GLenum()
        name = ctypes.create_string_buffer(LOG_BYTES)
        gl.glGetProgramiv(self.handle, gl.GL_ACTIVE_UNIFORMS, total)
        found = {}
        for index in range(total.value):
            gl.glGetActiveUniform(self.handle, index, LOG_BYTES, None, count, kind, name)
            location = gl.glGetUniformLocation(self.handle, name)
            found[name.value.decode().removesuffix("[0]")] = _Uniform(location, kind.value, count.value)
        return found

    def release(self) -> None:
        gl.glDeleteProgram(self.handle)


_SETTERS = {
    gl.GL_FLOAT: (gl.glUniform1fv, 1),
    gl.GL_FLOAT_VEC2: (gl.glUniform2fv, 2),
    gl.GL_FLOAT_VEC3: (gl.glUniform3fv, 3),
    gl.GL_FLOAT_VEC4: (gl.glUniform4fv, 4),
    gl.GL_FLOAT_MAT3: (gl.glUniformMatrix3fv, 9),
    gl.GL_FLOAT_MAT4: (gl.glUniformMatrix4fv, 16),
}


class _Uniform:
    """One of floats, or else a sampler. A driver may trim an array to the entries that are read."""

    def __init__(self, location: int, kind: int, count: int) -> None:
        self.value: object = None
        """What the program holds, so that it is not sent again."""
        setter, width = _SETTERS.get(kind, (gl.glUniform1iv, 1))
        self._length = width * count
        data = ((gl.GLfloat if kind in _SETTERS else gl.GLint) * self._length)()
        self._pack = partial(Struct(f"{self._length}{'f' if kind in _SETTERS else 'i'}").pack_into, data, 0)
        by_rows = (True,) if width > 4 else ()
        self._set = partial(setter, location, count, *by_rows, data)

    def send(self, values: Sequence[float]) -> None:
        self._pack(*values[: self._length])
        self._set()


class Mesh:
    """Rows of floats, cut into attributes 0, 1, 2 ... of the given widths."""

    def __init__(self, widths: Sequence[int], *, instanced: bool = False) -> None:
        """An `instanced` one has a row for each instance, and only a number for each vertex."""
        self._array = generate(gl.glGenVertexArrays)
        self._vertices = generate(gl.glGenBuffers)
        self._indices = generate(gl.glGenBuffers)
        self._count = 0
        self._indexed = False
        self._quads = 0
        """How many quads its indices are ready for."""
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._vertices)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._indices)
        for index, width in enumerate(widths):
            gl.glEnableVertexAttribArray(index)
            gl.glVertexAttribDivisor(index, int(instanced))
            gl.glVertexAttribPointer(
                index, width, gl.GL_FLOAT, False, 4 * sum(widths), 4 * sum(widths[:index])
            )

    def fill(self, vertices: ArrayLike, indices: ArrayLike | None = None) -> "Mesh":
        """Replaces what it holds. Without indices the vertices are drawn in order."""
        self._count, self._indexed, self._quads = self._upload(vertices), indices is not None, 0
        if indices is not None:
            order = np.ascontiguousarray(indices, np.uint32)
            gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, order.nbytes, order.ctypes.data, gl.GL_DYNAMIC_DRAW)
            self._count = order.size
        return self

    def fill_quads(self, vertices: NDArray[np.floating]) -> "Mesh":
        """As `fill`, for runs of four vertices that go round a quad. The indices stay on the card."""
        quads = len(vertices) // 4
        if quads > self._quads:
            self.fill([], quad_indices(2 * quads))
            self._quads = 2 * quads
        self._upload(vertices)
        self._count = 6 * quads
        return self

    def _upload(self, rows: ArrayLike) -> int:
        packed = np.ascontiguousarray(rows, np.float32)
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._vertices)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, packed.nbytes, packed.ctypes.data, gl.GL_DYNAMIC_DRAW)
        return len(packed)

    def draw_instances(self, rows: ArrayLike) -> None:
        gl.glDrawElementsInstanced(gl.GL_TRIANGLES, self._count, gl.GL_UNSIGNED_INT, None, self._upload(rows))

    def draw(self, mode: int = gl.GL_TRIANGLES) -> None:
        gl.glBindVertexArray(self._array)
        if self._indexed:
            gl.glDrawElements(mode, self._count, gl.GL_UNSIGNED_INT, None)
        else:
            gl.glDrawArrays(mode, 0, self._count)

    def release(self) -> None:
        gl.glDeleteVertexArrays(1, self._array)
        gl.glDeleteBuffers(1, self._vertices)
        gl.glDeleteBuffers(1, self._indices)


def quad_indices(quads: int) -> NDArray[np.uint32]:
    """Two triangles for each run of four vertices that go round a quad."""
    return np.arange(quads, dtype=np.uint32)[:, None] * 4 + np.array([0, 1, 2, 0, 2, 3], np.uint32)


class Texture:
    """An empty texture. `samples` above 1 makes one that can only be drawn into and fetched from."""

    def __init__(self, size: Size, storage: int = gl.GL_RGBA8, samples: int = 1) -> None:
        self.size = size
        self.kind = gl.GL_TEXTURE_2D_MULTISAMPLE if samples > 1 else gl.GL_TEXTURE_2D
        self.handle = generate(gl.glGenTextures)
        self.bind()
        if samples > 1:
            gl.glTexImage2DMultisample(self.kind, samples, storage, *size, True)
            return
        layout = gl.GL_DEPTH_COMPONENT if storage == gl.GL_DEPTH_COMPONENT32F else gl.GL_RGBA
        gl.glTexImage2D(self.kind, 0, storage, *size, 0, layout, gl.GL_UNSIGNED_BYTE, None)
        self.set(gl.GL_LINEAR, gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER)
        self.set(gl.GL_CLAMP_TO_EDGE, gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T)

    @classmethod
    def of(cls, pixels: NDArray[np.uint8], *, mipmaps: bool = False, repeat: bool = False) -> "Texture":
        """From (rows, columns, channels) with 1, 3 or 4 channels. The first row is at v = 0."""
        texture = cls((pixels.shape[1], pixels.shape[0]))
        texture.write(pixels)
        if repeat:
            texture.set(gl.GL_REPEAT, gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T)
        if mipmaps:
            texture.make_mipmaps()
        return texture

    def write(self, pixels: NDArray[np.uint8 | np.float32], left: int = 0, row: int = 0) -> None:
        packed = np.ascontiguousarray(pixels)
        rows, columns, channels = packed.shape
        layout = {1: gl.GL_RED, 3: gl.GL_RGB, 4: gl.GL_RGBA}[channels]
        kind = gl.GL_FLOAT if packed.dtype == np.float32 else gl.GL_UNSIGNED_BYTE
        self.bind()
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        gl.glTexSubImage2D(self.kind, 0, left, row, columns, rows, layout, kind, packed.ctypes.data)

    def make_mipmaps(self) -> None:
        self.set(gl.GL_LINEAR_MIPMAP_LINEAR, gl.GL_TEXTURE_MIN_FILTER)
        gl.glGenerateMipmap(self.kind)

    def set(self, value: int, *parameters: int) -> None:
        self.bind()
        for parameter in parameters:
            gl.glTexParameteri(self.kind, parameter, value)

    def bind(self, unit: int = 0) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(self.kind, self.handle)

    def release(self) -> None:
        gl.glDeleteTextures(1, self.handle)


class Target:
    """A framebuffer. As always in OpenGL, the bottom row of its textures is at v = 0."""

    def __init__(self, colour: Texture | None, depth: Texture | None = None) -> None:
        self._textures = [each for each in (colour, depth) if each is not None]
        self.texture = self._textures[0]
        """The colour, if it has any; otherwise the depth."""
        self.size = self.texture.size
        self.handle = generate(gl.glGenFramebuffers)
        self.bind()
        for point, texture in ((gl.GL_COLOR_ATTACHMENT0, colour), (gl.GL_DEPTH_ATTACHMENT, depth)):
            if texture is not None:
                gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, point, texture.kind, texture.handle, 0)
        if colour is None:
            gl.glDrawBuffer(gl.GL_NONE)
            gl.glReadBuffer(gl.GL_NONE)
        if gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) != gl.GL_FRAMEBUFFER_COMPLETE:
            raise MemoryError(f"{renderer_name()} has no room for a {self.size[0]}x{self.size[1]} picture")

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.handle)
        gl.glViewport(0, 0, *self.size)

    def read(self) -> NDArray[np.uint8]:
        """RGBA as OpenGL holds it, bottom row first."""
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        self.bind()
        gl.glReadPixels(0, 0, *self.size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels

    def copy_to(self, other: "Target | None", left: int = 0, bottom: int = 0) -> None:
        """Copies the colour into another target, or into the window, and leaves that one bound."""
        width, height = self.size
        destination = 0 if other is None else other.handle
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.handle)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, destination)
        box = (left, bottom, left + width, bottom + height)
        gl.glBlitFramebuffer(0, 0, width, height, *box, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, destination)

    def release(self) -> None:
        gl.glDeleteFramebuffers(1, self.handle)
        for texture in self._textures:
            texture.release()
