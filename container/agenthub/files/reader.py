"""The process that reads one file. Each line that it writes is a word, a number and the rest."""

import base64
import io
import json
import sys
from pathlib import Path

from agenthub.files.child import confine
from agenthub.files.extraction import parts_of
from agenthub.files.kinds import Kind
from agenthub.files.passages import passages
from agenthub.files.problems import Problem, UnreadableError
from agenthub.files.terms import terms

BATCH_PASSAGES = 200
BATCH_PAGES = 10
MOST_PASSAGES = 100_000
LONGEST_SIDE_PX = 1568
"""Providers shrink a picture to about this anyway."""
LARGEST_AS_IT_IS_BYTES = 512 * 1024


def _tell(word: str, number: float, rest: str) -> None:
    print(word, number, rest.encode(errors="replace").decode(), flush=True)


def _read_text(path: Path, name: str, kind: Kind, code_page: str) -> None:
    # "What does the boiler's E4 mean" should find E4 in boiler.pdf, on a page that does not say "boiler".
    named, count = terms(Path(name).stem), 0
    batch: list[tuple[str, int | None, str]] = []
    for part in parts_of(path, kind, code_page):
        start, end = part.span
        for text, share in passages(part.text):
            if (count := count + 1) > MOST_PASSAGES:
                raise UnreadableError(Problem.TOO_COMPLEX)
            batch.append((text, part.page, " ".join((*terms(text), *named))))
            if len(batch) == BATCH_PASSAGES:
                _tell("passages", start + (end - start) * share, json.dumps(batch, ensure_ascii=False))
                batch = []
        if end == 1 or (part.page or 0) % BATCH_PAGES == 0:
            _tell("passages", end, json.dumps(batch, ensure_ascii=False))
            batch = []
    if not count:
        raise UnreadableError(Problem.NO_TEXT)


def _read_picture(path: Path) -> None:
    """A photograph is turned upright, and loses the record of where it was taken."""
    from PIL import Image, ImageOps  # noqa: PLC0415 - Only pictures need it.

    with Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
        is_small = max(image.size) <= LONGEST_SIDE_PX and path.stat().st_size <= LARGEST_AS_IT_IS_BYTES
        if is_small and image.format in ("PNG", "JPEG") and not image.getexif() and "xmp" not in image.info:
            image.load()
            form, content = image.format.lower(), path.read_bytes()
        else:
            image.thumbnail((LONGEST_SIDE_PX, LONGEST_SIDE_PX))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            flat = Image.new("RGB", upright.size, "white")
            flat.paste(upright, mask=upright)
            flat.save(buffer := io.BytesIO(), "JPEG", quality=85)
            form, content = "jpeg", buffer.getvalue()
    _tell("picture", 1, f"data:image/{form};base64,{base64.b64encode(content).decode()}")


def main() -> None:
    path, name, kind, code_page, is_awaited = json.load(sys.stdin)
    confine(is_awaited=is_awaited)
    try:
        if kind == Kind.IMAGE:
            _read_picture(Path(path))
        else:
            _read_text(Path(path), name, Kind(kind), code_page)
    except UnreadableError as error:
        _tell("end", 1, error.problem)
    except (MemoryError, RecursionError):
        _tell("end", 1, Problem.TOO_COMPLEX)
    except Exception as error:  # noqa: BLE001 - A damaged file can make a parser raise anything.
        is_limit = type(error).__name__ in ("LimitReachedError", "DecompressionBombError")
        _tell("end", 1, Problem.TOO_COMPLEX if is_limit else Problem.BROKEN)
    else:
        _tell("end", 1, "")


if __name__ == "__main__":
    main()
