"""Measure any method on a labelled collection, and rerun the two papers' experiments."""

from flickcue.evaluation.comparison import evaluate
from flickcue.evaluation.papers.experiments import Experiment
from flickcue.evaluation.papers.reproduction import Reproduction, reproduce
from flickcue.evaluation.results import Evaluation

__all__ = ["Evaluation", "Experiment", "Reproduction", "evaluate", "reproduce"]
