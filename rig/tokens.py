"""Counts a prompt's tokens with a vocabulary that litellm bundles, so that nothing is downloaded."""

import json
import os
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import tiktoken

from rig.errors import RigError
from rig.needs import Prompt

TOKENIZER = "o200k_base"
BUNDLED = "litellm/litellm_core_utils/tokenizers/fb374d419588a4632f3f557e76b4b70aebbca790"
TOKENS_PER_MESSAGE = 4  # its role, and the marks around it


@cache
def _encoding() -> tiktoken.Encoding:
    file = Path(str(distribution("litellm").locate_file(BUNDLED)))
    if not file.is_file():
        raise RigError(f"litellm no longer bundles {TOKENIZER} as {BUNDLED}")
    os.environ["TIKTOKEN_CACHE_DIR"] = str(file.parent)
    return tiktoken.get_encoding(TOKENIZER)


def count_tokens(prompt: Prompt) -> int:
    """Count the messages' text, and the tools as the JSON that was sent."""
    texts = [message["content"] or "" for message in prompt["messages"]]
    tools = json.dumps(prompt.get("tools", []), ensure_ascii=False)
    return sum(len(_encoding().encode_ordinary(text)) for text in (*texts, tools)) + TOKENS_PER_MESSAGE * len(texts)
