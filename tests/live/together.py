"""Cases that spend their time waiting for a real-time board, run side by side."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product

from flickcue.live.models import warm_up

from .rig import Rig


def together(**choices):
    """Like parametrize, for a test that takes a rig and these arguments. Each case is a subtest with its own rig."""
    cases = [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]

    def decorate(scenario):
        def run(rig, place, case):
            (folder := rig.folder / str(place)).mkdir()
            with ExitStack() as stack:
                scenario(Rig(stack, folder, rig.launch), **case)

        def test(rig, subtests):
            warm_up()  # or on a first run every case would compile the kernels
            with ThreadPoolExecutor(len(cases)) as threads:
                outcomes = [threads.submit(run, rig, place, case) for place, case in enumerate(cases)]
            for case, outcome in zip(cases, outcomes, strict=True):
                with subtests.test(", ".join(f"{name}={value}" for name, value in case.items())):
                    outcome.result()

        return test

    return decorate
