"""Playing a model's clips: tracks, events and root motion."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from . import _native, _values
from ._values import Array, Up

Mode = Literal["loop", "ping_pong", "once"]
EventKind = Literal["marker", "loop", "end"]
Names = str | Iterable[str]

_EVENT_KINDS: tuple[EventKind, ...] = ("marker", "loop", "end")


def clip_choice(clip: str | int) -> bytes | int:
    return _values.name_bytes(clip) if isinstance(clip, str) else _values.whole(clip, "clip")


def _names(names: Names) -> list[bytes]:
    return [_values.name_bytes(name) for name in ([names] if isinstance(names, str) else names)]


@dataclass(frozen=True)
class AnimationEvent:
    """Something that a track passed in `Animation.advance`."""

    kind: EventKind
    """A marker from `Animation.add_event`, a loop or a turn back, or the end of a single play."""
    name: str
    """Of a marker."""
    clip: int
    weight: float
    """Of the track."""
    offset: float
    """In seconds from the start of the call."""


class _State(NamedTuple):
    clip: int
    name: str
    time: float
    length: float
    speed: float
    weight: float
    layer: int
    has_ended: bool


class Track:
    """A clip that plays. A change poses the model at once, and does not restart the clip."""

    __slots__ = ("_clip", "_handle")

    def __init__(self, handle: _native.Animation, clip: int) -> None:
        self._handle, self._clip = handle, clip

    @property
    def _state(self) -> _State:
        for state in self._handle.tracks():
            if state[0] == self._clip:
                return _State(*state)
        raise ValueError(f"clip {self._clip} is not playing")

    @property
    def clip(self) -> int:
        """The clip's number, from 0."""
        return self._clip

    @property
    def name(self) -> str:
        """The clip's name."""
        return self._state.name

    @property
    def length(self) -> float:
        """In seconds."""
        return self._state.length

    @property
    def layer(self) -> int:
        """A higher one covers a lower one."""
        return self._state.layer

    @property
    def has_ended(self) -> bool:
        """Whether it has played once, and holds its last pose."""
        return self._state.has_ended

    @property
    def time(self) -> float:
        """In seconds. Assigning it passes no events, and gives no root motion."""
        return self._state.time

    @time.setter
    def time(self, time: float) -> None:
        self._handle.set_time(self._clip, _values.number(time, "time"))

    @property
    def speed(self) -> float:
        """Below 0, it plays backward."""
        return self._state.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._handle.set_speed(self._clip, _values.number(speed, "speed"))

    @property
    def weight(self) -> float:
        """As far as any fade has come."""
        return self._state.weight

    @weight.setter
    def weight(self, weight: float) -> None:
        self.fade_to(weight, 0)

    def fade_to(self, weight: float, duration: float) -> None:
        """Changes its weight at an even pace, over so many seconds."""
        self._handle.set_weight(
            self._clip, _values.number(weight, "weight"), _values.number(duration, "duration")
        )

    def set_mask(self, include: Names = (), exclude: Names = ()) -> None:
        """As for `Animation.play`."""
        self._handle.set_mask(self._clip, _names(include), _names(exclude))

    def remove(self, fade: float = 0) -> None:
        """It goes on playing while it fades out, over so many seconds."""
        self._handle.remove(self._clip, _values.number(fade, "fade"))


class Animation:
    """The tracks of one model in a scene, from `Node.animation`. Time moves only in `advance`."""

    __slots__ = ("_handle", "_node", "_up")

    def __init__(self, handle: _native.Animation, node: _native.Entity, up: Up) -> None:
        self._handle, self._node = handle, node
        self._up: Up = up

    def play(
        self,
        clip: str | int = 0,
        *,
        mode: Mode = "loop",
        speed: float = 1,
        transition: float = 0,
        weight: float = 1,
        layer: int = 0,
        include: Names = (),
        exclude: Names = (),
        synchronized: bool = False,
        blend: bool = False,
    ) -> Track:
        """Plays a clip from its start, and fades it in over `transition` seconds.

        The other tracks of its `layer` fade out as they play on. With `blend` they stay, and all
        are averaged by weight. `include` and `exclude` are a mask: names of nodes, each with all
        under it. Tracks that are `synchronized` loop in step, whatever their lengths.
        """
        options = _native.Play(
            _values.choice(mode, "mode", ("loop", "ping_pong", "once")),
            _values.number(speed, "speed"),
            _values.number(transition, "transition"),
            _values.number(weight, "weight"),
            _values.whole(layer, "layer", -(2**31), 2**31 - 1),
            _names(include),
            _names(exclude),
            bool(synchronized),
        )
        return Track(self._handle, self._handle.play(clip_choice(clip), options, not blend))

    @property
    def tracks(self) -> list[Track]:
        """By layer and then from the oldest, without those that are fading out."""
        return [Track(self._handle, state[0]) for state in self._handle.tracks()]

    def track(self, clip: str | int) -> Track:
        """That of a clip, which must be playing."""
        number = self._handle.clip_number(clip_choice(clip))
        if all(track.clip != number for track in self.tracks):
            raise ValueError(f"clip {clip!r} is not playing")
        return Track(self._handle, number)

    def advance(self, seconds: float) -> list[AnimationEvent]:
        """Moves time on and poses the model. Returns what the tracks passed, in order of time."""
        events = self._handle.advance(_values.number(seconds, "seconds"))
        return [AnimationEvent(_EVENT_KINDS[event[0]], *event[1:]) for event in events]

    def add_event(self, clip: str | int, time: float, name: str) -> None:
        """Marks a time of a clip, such as a footstep."""
        self._handle.add_event(
            clip_choice(clip), _values.number(time, "time"), _values.name_bytes(name)
        )

    def set_root_motion(
        self, node: str = "", *, vertical: bool = False, turns: bool = True, moves: bool = True
    ) -> None:
        """Takes the travel of a part, such as the hips, out of the clips.

        Without a name, that is the highest part that a clip moves. The model's own node then
        travels instead, unless `moves` is false.
        """
        self._handle.set_root_motion(
            _values.name_bytes(node), bool(vertical), bool(turns), bool(moves), self._node
        )

    def remove_root_motion(self) -> None:
        """Leaves the travel in the clips again."""
        self._handle.remove_root_motion()

    @property
    def root_motion(self) -> tuple[Array, float]:
        """The travel of the last `advance`: a vector in the world, and a left turn in degrees."""
        translation, turn = self._handle.root_motion()
        return _values.from_y_up(translation, self._up), turn
