"""The close look at a proposed stretch of a stream."""

from collections.abc import Sequence
from typing import NamedTuple

from flickcue.core import evidence
from flickcue.core.description import STREAM_CONTEXT, described
from flickcue.core.evidence import Verdict
from flickcue.core.history import TICK, History
from flickcue.core.repertoire import Repertoire
from flickcue.core.samples import Measures, measured
from flickcue.core.scanner import Proposal
from flickcue.core.sensors import Sensors, shared, shows_gravity

BEFORE = 0.4  # seconds
LATELY = 4.0


class Candidate(NamedTuple):
    start: int  # ticks
    end: int
    score: float  # the scanner's
    verdict: Verdict
    given: Sensors

    @property
    def gesture(self) -> int:
        return self.verdict.ranking.gesture

    def overlaps(self, other: "Candidate") -> bool:
        """Whether both claim the same movement. Gestures made back to back may share their edges."""
        common = min(self.end, other.end) - max(self.start, other.start)
        return common > 0.3 * min(self.end - self.start, other.end - other.start)


def judged(
    proposal: Proposal, history: History, now: int, repertoire: Repertoire, leniency: Sequence[float], timed: bool
) -> Candidate:
    """Uses no tick from `now` on, so the answer is the same however much of the stream has already arrived."""
    first = max(proposal.start - round(LATELY / TICK), 0)
    samples = history.window(first, now)
    start, end = (proposal.start - first) * TICK, (proposal.end - first) * TICK
    spans = (start - BEFORE, start - TICK), (end + TICK, end + STREAM_CONTEXT), (0.0, start)
    around = [Measures(*measured(*samples, *span)) for span in spans]
    given = Sensors(len(samples.gyro) > 0, shows_gravity(Measures(*measured(*samples, 0.0, end))))
    sensors = shared(repertoire.sensors, given)
    gallery = repertoire.gallery(sensors, cut=False)
    query = described(samples, start, end, cut=False, gravity=bool(sensors.gravity), timed=timed)
    ranking = gallery.rank(query)
    cues = evidence.cues(query, gallery, ranking, around)
    return Candidate(*proposal, evidence.verdict(ranking, cues, evidence.STREAM, leniency[ranking.gesture]), given)
