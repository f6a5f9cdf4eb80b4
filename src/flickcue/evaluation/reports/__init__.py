"""Results as tables for the terminal, and as a page and JSON in a folder."""

from flickcue.evaluation.reports.saving import save_evaluation, save_reproduction

__all__ = ["save_evaluation", "save_reproduction"]
