"""Cues: the meanings that a language's words can have. The grammar knows only these."""

from enum import StrEnum, auto
from functools import cache
from typing import TypeAlias


class Cue(StrEnum):
    # Words that hold a sentence together.
    FILLER = auto()
    OPENER = auto()
    """Means nothing, and stands only at the start: "okay"."""
    REQUEST = auto()
    """Makes what follows a command, whatever the punctuation: "can you"."""
    IMPERATIVE = auto()
    """Goes with a verb that commands wherever it stands, as an infinitive at the end does in German."""
    FINITE = auto()
    """Goes with a verb that commands before its target, and describes after it: "le volet monte"."""
    GERUND = auto()
    """Goes with a verb form that commands only inside a request: "would you mind *opening*"."""
    TRANSITIVE = auto()
    """Goes with a verb that is an adjective too, and commands only with an object: "*cool* the bedroom"."""
    PAST = auto()
    """Puts its clause in the past, which makes a complaint no command. The word keeps its other meanings."""
    ENSURE = auto()
    """Turns a description into a command: "make sure the door is locked"."""
    ARTICLE = auto()
    ALL = auto()
    IN = auto()
    OF = auto()
    TO = auto()
    AT = auto()
    BY = auto()
    CLOCK = auto()
    """Goes with a preposition that also introduces a time, as German "um" does. A small number then needs a unit."""
    AND = auto()
    EXCEPT = auto()
    HERE = auto()
    EVERYWHERE = auto()
    EVERYTHING = auto()
    """The lights, fans, players, blinds or locks, whichever the verb suits."""
    IT = auto()
    THEM = auto()
    ONE = auto()
    """Stands for the kind that was last spoken of: "the one in the bedroom"."""
    OTHER = auto()

    # Words that lean on what was said before.
    ALSO = auto()
    """Lets a target alone repeat the last command: "and the bedroom"."""
    CORRECTION = auto()
    CONTRAST = auto()
    """A word for a correction that also means "and not", as Spanish "no" does."""
    MORE = auto()
    LESS = auto()
    UNDO = auto()
    IF = auto()
    """Introduces a condition on the present state."""
    LEAVE = auto()
    COMPLAINT = auto()

    # Words that set off a remark. `RemarkWords` limits its other words.
    REMARK = auto()
    """Starts one that a pause parts from the command: "*we're* watching a film"."""
    REASON = auto()
    """Starts one after the command: "*because* it's late"."""
    THEREFORE = auto()
    """Ends one before the command: "it's late *so* lock up"."""

    # Words that forbid acting now, unless they are part of a name.
    NEGATION = auto()
    LATER = auto()
    CONDITION = auto()

    # What to do.
    SET = auto()
    ON = auto()
    OFF = auto()
    TOGGLE = auto()
    OPEN = auto()
    CLOSE = auto()
    START = auto()
    STOP = auto()
    PAUSE = auto()
    RESUME = auto()
    NEXT = auto()
    PREVIOUS = auto()
    TRACK = auto()
    MUTE = auto()
    UNMUTE = auto()
    LOCK = auto()
    UNLOCK = auto()
    UNLATCH = auto()
    ARM = auto()
    DISARM = auto()
    HOME = auto()
    AWAY = auto()
    NIGHT = auto()
    VACATION = auto()
    ACTIVATE = auto()
    RUN = auto()
    PRESS = auto()
    DOCK = auto()
    LOCATE = auto()
    CLEAN = auto()
    MOW = auto()
    OSCILLATE = auto()
    FORWARD = auto()
    REVERSE = auto()
    RESET = auto()

    # Which way, and how far.
    UP = auto()
    DOWN = auto()
    LITTLE = auto()
    MUCH = auto()
    MAX = auto()
    MIN = auto()
    FULLY = auto()

    # Which quantity.
    BRIGHTNESS = auto()
    COLOR = auto()
    WARMTH = auto()
    SPEED = auto()
    POSITION = auto()
    TILT = auto()
    VOLUME = auto()
    TEMPERATURE = auto()
    HUMIDITY = auto()
    BATTERY = auto()
    LEVEL = auto()
    SETPOINT = auto()

    # Units.
    PERCENT = auto()
    DEGREES = auto()
    CELSIUS = auto()
    FAHRENHEIT = auto()
    KELVIN = auto()

    # Questions.
    ASK = auto()
    WHAT = auto()
    WHICH = auto()
    COUNT = auto()
    ANY = auto()
    STATE = auto()
    """The word describes, and cannot command: "locked"."""
    TIME = auto()
    DATE = auto()
    ABOVE = auto()
    BELOW = auto()
    LOW = auto()
    WHO = auto()
    WHERE = auto()
    WHY = auto()
    FUTURE = auto()
    """Makes a question about the weather one about the forecast."""
    WEATHER = auto()
    OUTSIDE = auto()
    RAIN = auto()
    SNOW = auto()
    SUN = auto()
    WIND = auto()
    CALENDAR = auto()
    NAMES = auto()


Meaning: TypeAlias = frozenset[Cue]


@cache
def meaning(names: str) -> Meaning:
    """Read cue names with spaces between them."""
    return frozenset(map(Cue, names.split()))


UNITS = meaning("percent degrees celsius fahrenheit kelvin")
IDLE_AT_START = meaning("filler opener request")
"""What a sentence may open with, and mean the same: "okay, can you please"."""
