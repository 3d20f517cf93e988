"""A program that speaks the kit's protocol, for a model whose ids are a text's bytes.

Its argument names a way to misbehave: at the start, or on each text that holds `1.`. After
`spans` come the unit that it claims for them, and the one that it counts.
"""

import json
import os
import signal
import sys
import time

HABIT = sys.argv[1] if sys.argv[1:] else None
TRIGGER = "1."


def start(request):
    if HABIT == "exits at once":
        sys.exit("no licence file")
    if HABIT == "prints a banner":
        print("Welcome!")
    return {
        "refuses the model": {"error": "cannot read " + request["kind"]},
        "spans": {"protocol": 1, "decode": True, "spans": sys.argv[2:] and sys.argv[2]},
        "speaks version 2": {"protocol": 2},
        "tells the greeting": {"protocol": 1, "name": json.dumps(request)},
    }.get(HABIT, {"protocol": 1, "decode": True, "from a later version": True})


def encode(text):
    ids = list(text.encode())
    if TRIGGER not in text:
        return {"ids": ids}
    if HABIT == "exits":
        sys.exit("Error: index out of range\n    at frame 1")
    if HABIT == "crashes":
        os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
    if HABIT == "hangs":
        time.sleep(600)
    if HABIT == "prints":
        print("debugging")
    if HABIT == "logs":
        print("x" * 100_000, file=sys.stderr)
    return {
        "reports an error": {"error": "no digits, please"},
        "sends strings": {"ids": list(map(str, ids))},
        "makes up ids": {"ids": [-1, 1 << 70]},
    }.get(HABIT, {"ids": ids})


def spans(text):
    def length(part):
        in_bytes, in_units = len(part.encode()), len(part.encode("utf-16-le")) // 2
        return {"utf-8": in_bytes, "utf-16": in_units}.get(sys.argv[3], len(part))

    places = [at for at, character in enumerate(text) for _ in character.encode()]
    return {"spans": [[length(text[:at]), length(text[: at + 1])] for at in places]}


def answer(request):
    if request["op"] == "spans":
        return spans(request["text"])
    if request["op"] == "start":
        return start(request)
    if request["op"] == "encode":
        return encode(request["text"])
    return {"text": bytes(request["ids"]).decode(errors="replace")}


for line in sys.stdin:
    reply = json.dumps(answer(json.loads(line)), ensure_ascii=HABIT != "writes as Windows does")
    whole = f"\ufeff{reply}\r\n\r\n" if HABIT == "writes as Windows does" else f"{reply}\n"
    sys.stdout.flush()
    sys.stdout.buffer.write(whole.encode())
    if HABIT != "never flushes":
        sys.stdout.buffer.flush()
