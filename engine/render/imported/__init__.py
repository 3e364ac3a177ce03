"""The models and pictures that mods bring. Nothing here touches OpenGL."""
