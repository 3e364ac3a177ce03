"""The door: what is plain is carried out, what is ambiguous is refused, and the rest is named."""

import json

import pytest

from bench.agents.tools import TOOLS
from bench.requests.gestures import VERBS
from bench.requests.parsing import MAX_PROSE_CHARS, decode_line, parse_request
from bench.support.errors import RequestError

DRIVE = {"press": "flight.main_drive"}
AIM = {"aim": "camera.camera_rotate", "delta": [4, 0]}
GESTURE_SCHEMA = TOOLS["act"]["parameters"]["properties"]["gestures"]["items"]


def parsed(request):
    return parse_request(decode_line(json.dumps(request).encode()))


def act(*gestures, **rest):
    return {"act": {"gestures": gestures, **rest}}


@pytest.mark.parametrize(
    ("loose", "clean", "ignored"),
    [
        (act(ticks=30.0), act(ticks=30), ""),
        (act(ticks="45"), act(ticks=45), ""),
        ({"act": '{"ticks": 2}'}, act(ticks=2), ""),
        ({"act": {"gestures": json.dumps([DRIVE])}}, act(DRIVE), ""),
        ({"act": {"gestures": DRIVE}}, act(DRIVE), ""),
        (act(json.dumps(DRIVE)), act(DRIVE), ""),
        (act(AIM | {"delta": ["4", "0"], "ticks": "2"}), act(AIM | {"ticks": 2}), ""),
        (act({"pointer": {"to": "[640, 360]"}}), act({"pointer": {"to": [640, 360]}}), ""),
        (act({"text": 12}), act({"text": "12"}), ""),
        (act(DRIVE | {"ticks": 60}), act(DRIVE), '"ticks", which press does not take'),
        (act(DRIVE | {"tap": "", "ticks": 0}), act(DRIVE), "empty values of tap, ticks"),
        (act(why="wait"), act(), '"why", which act does not take'),
        ({"act": {}, "id": 3, "observe": None}, act(), '"id"'),
        ({"observe": None}, {"observe": {}}, ""),
        ({"observe": {"expand": "all"}}, {"observe": {"expand": ["all"]}}, ""),
        ({"finish": {"status": "", "report": ""}}, {"finish": {}}, "empty values of status"),
        ({"finish": {"status": "Failed"}}, {"finish": {"status": "gave_up"}}, '"failed"'),
        ({"note": {"say": "cut \ud83d"}}, {"note": {"say": "cut \ufffd"}}, ""),
    ],
)
def test_a_loose_request_means_the_clean_one(loose, clean, ignored):
    request = parsed(loose)
    assert (request.verb, request.arguments, []) == parsed(clean)
    assert len(request.ignored) == bool(ignored)
    assert ignored in "".join(request.ignored)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"act": {"Ticks": 5}}, 'no key "Ticks"; it takes gestures, ticks'),
        ({"act": DRIVE}, 'act has no key "press"'),
        ({"act": {"actions": [DRIVE]}}, 'act has no key "actions"'),
        ({"act": {}, "ticks": 60}, 'no key "ticks"'),
        (act(DRIVE | {"tap": "flight.dock"}), "exactly one of"),
        (act({"aim": "camera.camera_rotate"}), "delta must be [x, y]"),
        (act({"pointer": {"to": "Map", "press": "left"}}), "pointer takes exactly one"),
        (act(ticks="1.5"), 'ticks must be a whole number from 0 to 1000000, not "1.5"'),
        ({"act": {"gestures": "[" * 100_000}}, "gesture 0"),
        ({"observe": {"expand": ["x" * 201]}}, "201 characters; the limit is 200"),
    ],
)
def test_what_is_ambiguous_is_refused_by_name(request_, cause):
    with pytest.raises(RequestError) as refusal:
        parsed(request_)
    assert cause in str(refusal.value)


def test_only_a_lone_surrogate_is_replaced():
    assert parsed({"note": {"say": "\\ud83d 😀 \udc00\ud83d"}}).arguments.say == "\\ud83d 😀 \ufffd\ufffd"


def test_a_thought_longer_than_any_other_request_is_cut_and_keeps_its_usage():
    _, note, ignored = parsed({"note": {"think": "思" * 400_000, "usage": {"output": 9}}})
    assert (len(note.think), note.usage, len(ignored)) == (MAX_PROSE_CHARS, {"output": 9}, 1)


def filled(schema, given=None, zeros=0):
    """As a model fills an object when its provider makes every field required."""
    schema = schema["anyOf"][bool(zeros)] if "anyOf" in schema else schema
    kind = schema["type"]
    if kind == "object":
        return {
            key: filled(each, (given or {}).get(key), zeros) for key, each in schema["properties"].items()
        }
    empty = [0] * zeros if kind == "array" else "" if kind == "string" else 0
    return empty if given is None else given


@pytest.mark.parametrize("zeros", [0, 2])
def test_every_gesture_can_be_made_when_every_field_is_required(zeros):
    moves = [{"to": "Map"}, {"to": [1, 2]}, {"press": "left"}, {"release": "left"}, {"wheel": -1}]
    gestures = [{verb: "x"} for verb in VERBS if verb not in ("aim", "pointer", "order")]
    gestures += [AIM, AIM | {"delta": [0, 0]}, *({"pointer": move} for move in moves)]
    orders = [{"do": "goto", "target": "mark"}] if not zeros else ['{"do": "burn", "on": false}']
    gestures += [{"order": order} for order in orders]
    padded = [filled(GESTURE_SCHEMA, gesture, zeros) for gesture in [*gestures, {}]]
    assert parsed(act(*padded)).arguments == parsed(act(*gestures)).arguments


@pytest.mark.parametrize("verb", TOOLS)
def test_every_tool_takes_all_of_its_fields_empty(verb):
    assert parsed({verb: filled(TOOLS[verb]["parameters"])}).verb == verb


def test_the_schema_has_every_field_of_every_gesture():
    fields = {field for kind in VERBS.values() for field in kind.__struct_fields__}
    assert GESTURE_SCHEMA["properties"].keys() == fields
