import os
import random

import pytest

from tests.fuzz.mutations import Fuzzer


@pytest.fixture
def fuzzer(request):
    """FUZZ_ROUNDS multiplies the number of inputs, and FUZZ_SEED gives others."""
    chance = random.Random(f"{os.environ.get('FUZZ_SEED', '1')} {request.node.name}")
    return Fuzzer(chance, int(os.environ.get("FUZZ_ROUNDS", "1")))
