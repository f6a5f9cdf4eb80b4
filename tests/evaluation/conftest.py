import pytest

from flickcue.files import Collection, Item, write_csv
from flickcue.simulate import Person


@pytest.fixture(scope="session")
def collection():
    """3 users, 2 sessions each, 3 gestures and 3 takes of each."""
    return Collection(
        [
            Item(person.gesture(gesture), user, session, f"{user}/{session}/{gesture}/{number}.csv")
            for user, person in {"u1": Person(1), "u2": Person(2), "u3": Person(3)}.items()
            for session in ("s1", "s2")
            for gesture in ("increase", "next", "play")
            for number in range(3)
        ]
    )


@pytest.fixture(scope="session")
def folder(collection, tmp_path_factory):
    root = tmp_path_factory.mktemp("collection")
    for item in collection.items:
        (root / item.origin).parent.mkdir(parents=True, exist_ok=True)
        write_csv(root / item.origin, item.recording)
    return root
