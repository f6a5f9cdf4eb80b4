"""flickcue list"""

from flickcue.cli import options
from flickcue.cli.output import counted, result, say


def command(
    set_path: options.SetPath = options.DEFAULT_SET,
    as_json: options.Json = False,
) -> None:
    """Show the gestures in the set."""
    from flickcue.store import GestureSet

    contents = GestureSet(set_path).load()
    width = max(map(len, contents.gestures), default=0)
    for name, count in contents.gestures.items():
        seconds = [round(take.recording.duration, 2) for take in contents.takes if take.gesture == name]
        sensitivity = contents.gesture_sensitivity.get(name, contents.sensitivity)
        lengths = ", ".join(f"{each:.1f}" for each in seconds[:6]) + ", ..." * (count > 6)
        text = f"{name:{width}}  {counted(count, 'take')} ({lengths} s), sensitivity {sensitivity:g}"
        result(text, {"gesture": name, "takes": count, "seconds": seconds, "sensitivity": sensitivity}, as_json)
    if not contents.takes:
        say(contents.why_empty())
    if contents.everyday:
        say(f"Calibrated on {sum(each.covered for each in contents.everyday) / 60:.1f} minutes of ordinary movement.")
    if contents.nothing:
        say(f"{counted(len(contents.nothing), 'movement')} marked as nothing.")
