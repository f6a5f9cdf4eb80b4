"""The configuration, and the one loop from source to recogniser to targets that `run` and the studio share."""

from flickcue.live.config import Config, ConfigError
from flickcue.live.loop import Live
from flickcue.live.observer import Heard, Observer, Sent

__all__ = ["Config", "ConfigError", "Heard", "Live", "Observer", "Sent"]
