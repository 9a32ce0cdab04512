"""What one script may use. docs/scripts.md has the same table."""

CPU_S = 2
WALL_S = 60
"""Between two pauses, with the time that its calls take."""
MEMORY_BYTES = 64 * 2**20
STACK_BYTES = 2**20
MOST_CALLS = 500
SCRIPT_CHARS = 100_000
DATA_CHARS = 256 * 1024
"""As JSON. It also bounds the inputs of all calls together."""
RESULTS_CHARS = 4 * 2**20
CONSOLE_CHARS = 64 * 1024
CONSOLE_ENTRIES = 1000
MOST_PROCESSES = 6

EXCEEDED = {
    "time": f"The script passed the time limit: {CPU_S} s of computing.",
    "duration": f"The script passed the time limit: {WALL_S} s with its calls.",
    "memory": f"The script passed the memory limit of {MEMORY_BYTES // 2**20} MB.",
    "stack": f"The script passed the stack limit of {STACK_BYTES // 2**20} MB: its recursion is too deep.",
    "calls": f"The script passed the limit of {MOST_CALLS} calls.",
    "output": f"The script passed the output limit: {CONSOLE_ENTRIES} console entries, {CONSOLE_CHARS // 1024} KB.",
    "data": f"The script passed the output limit: {DATA_CHARS // 1024} KB of data.",
    "input": f"The script passed the input limit: {DATA_CHARS // 1024} KB for all its calls.",
    "results": f"The script passed the limit of {RESULTS_CHARS // 2**20} MB for the results of its calls.",
    "stalled": "The script awaits a promise that never settles, and would only reach the time limit.",
}
