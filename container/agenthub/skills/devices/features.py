"""Home Assistant's `supported_features` bits."""

from enum import IntEnum


class Alarm(IntEnum):
    HOME = 1
    AWAY = 2
    NIGHT = 4
    VACATION = 32


class Climate(IntEnum):
    TEMPERATURE = 1
    TEMPERATURE_RANGE = 2
    HUMIDITY = 4
    TURN_OFF = 128
    TURN_ON = 256


class Cover(IntEnum):
    """Valves share the first four."""

    OPEN = 1
    CLOSE = 2
    POSITION = 4
    STOP = 8
    OPEN_TILT = 16
    CLOSE_TILT = 32
    TILT_POSITION = 128


class Fan(IntEnum):
    SPEED = 1
    OSCILLATE = 2
    DIRECTION = 4
    TURN_OFF = 16
    TURN_ON = 32


class Lock(IntEnum):
    OPEN = 1


class Mower(IntEnum):
    START = 1
    PAUSE = 2
    DOCK = 4
    STOP = 8


class Player(IntEnum):
    PAUSE = 1
    VOLUME_SET = 4
    MUTE = 8
    PREVIOUS = 16
    NEXT = 32
    TURN_ON = 128
    TURN_OFF = 256
    PLAY_MEDIA = 512
    VOLUME_STEP = 1024
    STOP = 4096
    PLAY = 16384
    SEARCH = 4194304


class Siren(IntEnum):
    TURN_ON = 1
    TURN_OFF = 2


class Todo(IntEnum):
    CREATE = 1
    DELETE = 2
    UPDATE = 4
    DUE_DATE = 16
    DUE_TIME = 32
    DESCRIPTION = 64


class Vacuum(IntEnum):
    PAUSE = 4
    STOP = 8
    DOCK = 16
    LOCATE = 512
    START = 8192
    CLEAN_AREA = 16384


class WaterHeater(IntEnum):
    """Its bit for a target temperature is that of `Climate`."""

    MODE = 2
    ON_OFF = 8


class Weather(IntEnum):
    DAILY = 1
    HOURLY = 2
    TWICE_DAILY = 4
