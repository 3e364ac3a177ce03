"""Puts what Inspect raises and returns in the terms of `bench.blame`."""

from inspect_ai.model import ModelOutput

from bench.blame import OVERFLOWED, Fault, blame

# These wrap the provider's error, and the second quotes the whole request, in which blame would find words.
WRAPPERS = ("RetryError", "ModelGenerateError")


def status_and_words(error: BaseException) -> tuple[int | None, str]:
    """The HTTP status of a call that failed, if it had one, and what went wrong."""
    while type(error).__name__ in WRAPPERS and error.__cause__:
        error = error.__cause__
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if isinstance(status, int):
        return status, str(error)
    return None, "; ".join(f"{type(each).__name__}: {each}" for each in (error, error.__cause__) if each)


def fault_of(error: BaseException) -> Fault:
    status, words = status_and_words(error)
    return blame(status, words) or Fault("provider", repr(error))


def fault_in(output: ModelOutput) -> Fault | None:
    if output.empty:
        return blame(answered=False)
    if output.stop_reason == "model_length":
        return Fault("model", f"{OVERFLOWED}: {output.completion}")
    refused = any(getattr(part, "refusal", False) for part in output.message.content_list)
    return blame(finish_reason="refusal" if refused else output.stop_reason)
