"""Many papers into one table, written so that an interrupted run loses nothing. Knows no model."""

from titlesmith.batch.run import Summary, run_batch, write_checks

__all__ = ["Summary", "run_batch", "write_checks"]
