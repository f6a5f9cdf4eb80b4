"""One gesture, user or session under several spellings, as when each person named their own folders."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from flickcue.files.collection.items import Collection


def unify_spellings(collection: Collection) -> None:
    """Give each name the spelling that most of its takes have, and note it."""
    items = collection.items
    labels = _usual((str(item.recording.label) for item in items), _plain)
    users = _usual((item.user for item in items), str.casefold)
    sessions = _usual((item.session for item in items), str.casefold)
    changed = [(name, usual) for names in (labels, users, sessions) for name, usual in names.items() if name != usual]
    collection.notes += [f"{name!r} was taken as {usual!r}." for name, usual in changed]
    for item in items:
        item.recording.label = labels[str(item.recording.label)]
    collection.items = [replace(item, user=users[item.user], session=sessions[item.session]) for item in items]
    collection.streams = [
        replace(
            stream,
            events=[event._replace(label=labels.get(event.label, event.label)) for event in stream.events],
            user=users.get(stream.user, stream.user),
            session=sessions.get(stream.session, stream.session),
        )
        for stream in collection.streams
    ]


def _usual(names: Iterable[str], plain: Callable[[str], str]) -> dict[str, str]:
    commonest: dict[str, str] = {}
    return {name: commonest.setdefault(plain(name), name) for name, _ in Counter(names).most_common()}


def _plain(gesture: str) -> str:
    """A lone letter keeps its case, since a and A are drawn differently. A dash beside a number may be its sign."""
    spaced = re.sub(r"[ _]+|(?<=[^\W\d])-(?=[^\W\d])", " ", gesture)
    return re.sub(r"[^\W\d]{2,}", lambda word: word[0].casefold(), spaced)
