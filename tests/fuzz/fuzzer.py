"""A small coverage-guided fuzzer. An input that reaches a new branch of SkillDesk is kept and mutated."""

import pkgutil
import random
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

import skilldesk

PRODUCT = str(Path(skilldesk.__file__).parent)
ODD = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'(),-./019:[]\xff"),
    *(text.encode() for text in ("–", "½", "İ", "ß", "\u0301", "\u200b", "\xa0", "٣", "²", "\ue000", "🏆")),
    b"99999999999999999999",
]


@dataclass(frozen=True)
class Target:
    run: Callable[[bytes], object]
    """May raise `SkillDeskError`. Any other exception is a finding."""
    seeds: Sequence[bytes]
    words: Sequence[bytes] = ()
    longest: int = 4096
    slow_seconds: float = 2.0


@dataclass
class Report:
    runs: int = 0
    branches: set = field(default_factory=set)
    findings: dict = field(default_factory=dict)
    """For each kind of fault, the shortest input that showed it."""


def targets():
    """Those of every module here whose name ends in `_targets`."""
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [import_module(f"tests.fuzz.{name}") for name in names if name.endswith("_targets")]
    return {name: target for module in modules for name, target in module.TARGETS.items()}


def fuzz(target, *, seconds=float("inf"), runs=float("inf"), seed=0, guided=True):
    """Stops after so many `seconds` of processor time, or so many `runs`. Following the branches makes each
    run several times slower, which only a long search repays."""
    chance, report, corpus = random.Random(seed), Report(), list(target.seeds)
    deadline = time.process_time() + seconds
    while report.runs < runs and time.process_time() < deadline:
        is_seed = report.runs < len(target.seeds)
        data = target.seeds[report.runs] if is_seed else _mutated(corpus, target, chance)
        known, started = len(report.branches), time.process_time()
        fault = _fault(target.run, data, report.branches if guided else None)
        if time.process_time() - started > target.slow_seconds and seconds < float("inf") and not is_seed:
            fault = fault or "Slow"
        if fault:
            report.findings[fault] = min(report.findings.get(fault, data), data, key=len)
        elif len(report.branches) > known and not is_seed:
            corpus.append(data)
        report.runs += 1
    return report


def _fault(run, data, branches):
    def on_call(frame, _event, _argument):
        if not frame.f_code.co_filename.startswith(PRODUCT):
            return None
        file, last = frame.f_code.co_filename, 0

        def on_line(frame, _event, _argument):
            nonlocal last
            branches.add((file, last, last := frame.f_lineno))
            return on_line

        return on_line

    earlier = sys.gettrace()
    sys.settrace(earlier if branches is None else on_call)
    try:
        run(data)
    except skilldesk.SkillDeskError:
        pass
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    finally:
        sys.settrace(earlier)
    return None


def _mutated(corpus, target, chance):
    data = chance.choice(corpus)
    for _ in range(chance.choice((1, 1, 2, 3, 6))):
        start = chance.randint(0, len(data))
        end = min(start + chance.choice((0, 0, 1, 1, 2, 8, 64)), len(data))
        other = chance.choice(corpus)
        cut = chance.randint(0, len(other))
        word = chance.choice(target.words or ODD)
        pieces = (
            b"",
            bytes([chance.randrange(32, 127)]),
            str(chance.randrange(32)).encode(),
            chance.choice(ODD),
            word,
            b" " + word + b" ",
            other[cut : cut + chance.randint(1, 40)],
            data[start:end] * chance.choice((2, 2, 2, 3, 10, 200)),
        )
        data = data[:start] + chance.choice(pieces) + data[end:]
    return data[: target.longest]
