"""The recognisers of Mäntyjärvi et al. 2004 and Hiesey et al. 2011."""

from flickcue.classic.catalogue import METHODS, recognizer, untaught
from flickcue.classic.hiesey import KHMM, ClusterHMM, ClusterMatching
from flickcue.classic.mantyjarvi import NoisyHMM

__all__ = ["KHMM", "METHODS", "ClusterHMM", "ClusterMatching", "NoisyHMM", "recognizer", "untaught"]
