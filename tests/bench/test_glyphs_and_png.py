import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from components.text import displayable
from engine.media.glyphs import Font, FontError, cells, stock_font
from engine.media.png import encode_png, read_png


def noise(height=37, width=53, channels=3):
    return np.random.default_rng(1).integers(0, 256, (height, width, channels), np.uint8)


def test_another_decoder_reads_back_the_same_pixels(tmp_path):
    upside_down = noise(channels=4)[::-1, :, :3]
    (tmp_path / "a.png").write_bytes(encode_png(upside_down))
    assert np.array_equal(np.array(Image.open(tmp_path / "a.png")), upside_down)
    assert np.array_equal(read_png(tmp_path / "a.png"), upside_down)


@pytest.mark.parametrize("channels", [3, 4])
def test_a_frame_saved_by_another_program_reads_the_same(tmp_path, channels):
    image = noise(channels=channels)
    Image.fromarray(image).save(tmp_path / "a.png")
    assert np.array_equal(read_png(tmp_path / "a.png"), image[:, :, :3])


@pytest.mark.parametrize("kept", [0, 20, 500])
def test_a_cut_off_frame_is_named(tmp_path, kept):
    path = tmp_path / "a.png"
    path.write_bytes(encode_png(noise()))
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(OSError, match=r"a\.png"):
        read_png(path)


@given(st.text(st.characters()))
def test_any_text_is_drawn_inside_the_box_that_its_width_promises(text):
    font = stock_font(16)
    assert font.line(text).shape == (font.height_px, font.width_px(text))
    assert displayable(text).isprintable()


def test_letters_have_ink_and_differ_and_a_space_has_none():
    font = stock_font(16)
    assert not font.glyph(" ").any()
    assert len({font.glyph(char).tobytes() for char in "Il1|O0"}) == 6


def test_characters_the_face_lacks_still_show():
    font = stock_font(16)
    assert all(font.line(char).any() for char in "\x1b漢🚀")


def test_an_accent_typed_apart_shares_its_letters_cell():
    assert cells("e\u0301\u202e\tx") == "é x"


def test_a_file_that_is_no_font_is_named(tmp_path):
    (tmp_path / "a.ttf").write_text("hello")
    with pytest.raises(FontError, match=r"a\.ttf"):
        Font(16, tmp_path / "a.ttf")
